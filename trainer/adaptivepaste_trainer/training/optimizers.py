"""Assign each parameter of a network to an optimizer."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn
from torch.distributed.optim import ZeroRedundancyOptimizer
from torch.optim import Optimizer

from .schedule import Schedule

_MIN_MUON_WIDTH = 32


def create_optimizers(
    network: nn.Module, muon_module: nn.Module, schedule: Schedule, is_sharded: bool
) -> list[tuple[Optimizer, float]]:
    """Return the optimizers of `network`, each with its peak learning rate.

    Muon updates the linear layers' matrices in `muon_module`, and AdamW the remaining parameters.
    If `is_sharded`, each process keeps the optimizer state of its own partition only (ZeRO stage 1).
    """
    unassigned = dict.fromkeys(p for p in network.parameters() if p.requires_grad)
    rate, embedding_rate = schedule.learning_rate, schedule.embedding_learning_rate
    tables = [module for module in network.modules() if isinstance(module, nn.Embedding)]
    layers = [module for module in muon_module.modules() if isinstance(module, nn.Linear)]
    tied_weights = {table.weight for table in tables}
    matrices = [layer.weight for layer in layers if min(layer.weight.shape) >= _MIN_MUON_WIDTH]
    adam = {"betas": (0.9, 0.98), "fused": True}
    # A parameter goes to the first entry that lists it.
    plan: list[tuple[type[Optimizer], list[Any], float, dict[str, Any]]] = [
        (RowAdagrad, [table.weight for table in tables if table.sparse], embedding_rate or rate, {}),
        (
            torch.optim.Adam,
            [table.weight for table in tables if embedding_rate],
            embedding_rate or rate,
            adam,
        ),
        (BatchedMuon, [matrix for matrix in matrices if matrix not in tied_weights], rate, {}),
        (torch.optim.AdamW, [*unassigned], rate, {"weight_decay": schedule.weight_decay, **adam}),
    ]
    if schedule.adam_only:
        plan = [(torch.optim.Adam, [*unassigned], rate, {})]
    optimizers: list[tuple[Optimizer, float]] = []
    for optimizer_class, listed, peak_rate, options in plan:
        if parameters := [p for p in dict.fromkeys(listed) if p in unassigned]:
            for parameter in parameters:
                del unassigned[parameter]
            options = {"lr": peak_rate, **options}
            if is_sharded:
                optimizers.append(
                    (ZeroRedundancyOptimizer(parameters, optimizer_class, **options), peak_rate)
                )
            else:
                optimizers.append((optimizer_class(parameters, **options), peak_rate))
    return optimizers


class BatchedMuon(Optimizer):
    """Muon with Nesterov momentum, scaled to match AdamW's update size.

    `torch.optim.Muon` orthogonalizes one matrix at a time, and always in bfloat16, which most CPUs emulate.
    This one stacks the matrices of each shape, and uses float32 on a CPU.
    """

    def __init__(self, params: Iterable[Any], lr: float) -> None:
        super().__init__(params, {"lr": lr, "momentum": 0.95, "weight_decay": 0.05})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        matrices_by_shape = defaultdict(list)
        for matrix in group["params"]:
            if matrix.grad is not None:
                matrices_by_shape[matrix.shape].append(matrix)
                if not self.state[matrix]:
                    self.state[matrix]["momentum"] = torch.zeros_like(matrix)
        for shape, matrices in matrices_by_shape.items():
            gradients = [matrix.grad for matrix in matrices]
            momenta = [self.state[matrix]["momentum"] for matrix in matrices]
            torch._foreach_lerp_(momenta, gradients, 1 - group["momentum"])
            updates = _orthogonalize(torch.stack(torch._foreach_lerp(gradients, momenta, group["momentum"])))
            torch._foreach_mul_(matrices, 1 - group["weight_decay"] * group["lr"])
            torch._foreach_add_(matrices, [*updates], alpha=-group["lr"] * 0.2 * max(shape) ** 0.5)


def _orthogonalize(matrices: Tensor) -> Tensor:
    """Run five Newton-Schulz iterations on `matrices`: (count, rows, columns)."""
    is_tall = matrices.shape[1] > matrices.shape[2]
    result = (matrices.mT if is_tall else matrices).to(torch.bfloat16 if matrices.is_cuda else torch.float32)
    result = result / (result.norm(dim=(1, 2), keepdim=True) + 1e-7)
    for _ in range(5):
        gram = result @ result.mT
        polynomial = torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        result = torch.baddbmm(result, polynomial, result, beta=3.4445)
    return (result.mT if is_tall else result).float().contiguous()


class RowAdagrad(Optimizer):
    """Adagrad with one accumulator for each row. PyTorch's sparse optimizers are slower than the network."""

    def __init__(self, params: Iterable[Any], lr: float) -> None:
        super().__init__(params, {"lr": lr})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for table in group["params"]:
            squares = self.state[table].setdefault("squares", table.new_full((len(table),), 1e-7))
            rows, gradients = table.grad._indices()[0], table.grad._values()
            squares.index_add_(0, rows, gradients.square().mean(1))
            table.index_add_(0, rows, gradients * squares[rows, None].rsqrt(), alpha=-group["lr"])
