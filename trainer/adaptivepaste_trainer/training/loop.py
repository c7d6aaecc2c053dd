"""The training loop: resumable, in mixed precision, on one process or on those that torchrun started."""

import logging
import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from datetime import timedelta
from itertools import islice
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import torch
from accelerate import Accelerator, InitProcessGroupKwargs
from accelerate.utils import WEIGHTS_NAME, broadcast_object_list, send_to_device
from torch import Tensor, nn
from torch.distributed.optim import ZeroRedundancyOptimizer

from adaptivepaste_engine.text.atomic import replace_atomically

from ..errors import TrainerError
from .optimizers import create_optimizers
from .schedule import Schedule

type Tensors = dict[str, Tensor]
type LossFunction = Callable[[Tensors], tuple[Tensor, Tensors]]
"""Return a batch's loss, and named results of `count_correct`."""

CHECKPOINT_INTERVAL_SECONDS = 240
LOG_INTERVAL_SECONDS = 30
_PROCESS_GROUP_TIMEOUT = timedelta(days=2)  # The other ranks wait while rank 0 writes the shards.

log = logging.getLogger(__name__)


def create_accelerator() -> Accelerator:
    """Join the process group that torchrun started, if any, and select a GPU if there is one."""
    group = InitProcessGroupKwargs(timeout=_PROCESS_GROUP_TIMEOUT)
    # Accelerate's own mixed precision is fixed for the process, and its loss scaling assumes one optimizer.
    return Accelerator(cpu=not torch.cuda.is_available(), mixed_precision="no", kwargs_handlers=[group])


def count_correct(is_correct: Tensor, mask: Tensor | None = None) -> Tensor:
    """Return the counts (correct, total) within `mask`, without synchronizing with the device."""
    mask = torch.ones_like(is_correct) if mask is None else mask
    return torch.stack([(is_correct & mask).sum(), mask.sum()])


def train(
    network: nn.Module,
    compute_loss: LossFunction,
    create_batches: Callable[[int], Iterable[Tensors]],
    schedule: Schedule,
    checkpoint: Path,
    *,
    validation: Sequence[Tensors] = (),
    muon_module: nn.Module | None = None,
    precision: str | None = None,
) -> dict[str, float]:
    """Train `network` in place, resuming from the directory `checkpoint`, and move it to the CPU.

    `create_batches` takes the number of batches to skip. Muon updates the matrices of `muon_module`, by
    default the whole network. `precision` is the name of a dtype, by default the device's fastest.
    Return the accuracies on `validation` in percent, and the `steps`, `minutes` and `cpu_minutes` so far.
    """
    accelerator = create_accelerator()
    rank, process_count = accelerator.process_index, accelerator.num_processes
    if schedule.batches_per_step % process_count:
        raise TrainerError(
            f"{schedule.batches_per_step} batches per step cannot be divided among {process_count} processes"
        )
    dtype = getattr(torch, precision) if precision else _get_fastest_dtype(accelerator.device)
    module = _LossModule(network, compute_loss, accelerator.device, dtype)
    trainer = _Trainer(accelerator, module, schedule, muon_module or network)
    if checkpoint.exists():
        trainer.load_checkpoint(checkpoint)
    batches = islice(create_batches(trainer.step * schedule.batches_per_step), rank, None, process_count)
    logged_at = saved_at = trainer.seconds
    while not trainer.is_finished:
        trainer.run_step(batches)
        should_save = trainer.is_finished or trainer.seconds - saved_at >= CHECKPOINT_INTERVAL_SECONDS
        if should_save or trainer.seconds - logged_at >= LOG_INTERVAL_SECONDS:
            trainer.log_progress(checkpoint.name)
            logged_at = trainer.seconds
        if should_save:
            trainer.save_checkpoint(checkpoint)
            saved_at = trainer.seconds
    accuracies = trainer.evaluate(validation)
    network.cpu()
    minutes, cpu_minutes = round(trainer.seconds / 60, 1), round(trainer.cpu_seconds / 60, 1)
    return accuracies | {"steps": trainer.step, "minutes": minutes, "cpu_minutes": cpu_minutes}


def load_weights(network: nn.Module, checkpoint: Path) -> None:
    """Load the weights that `train` saved in `checkpoint`."""
    weights = torch.load(checkpoint / WEIGHTS_NAME, map_location="cpu")
    network.load_state_dict({name.removeprefix("network."): value for name, value in weights.items()})


def _get_fastest_dtype(device: torch.device) -> torch.dtype:
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


class _LossModule(nn.Module):
    """Compute the loss inside `forward`, which is all that DistributedDataParallel tracks."""

    def __init__(
        self, network: nn.Module, compute_loss: LossFunction, device: torch.device, dtype: torch.dtype
    ) -> None:
        super().__init__()
        self.network, self._compute_loss, self._device, self.dtype = network, compute_loss, device, dtype

    def forward(self, batch: Tensors) -> tuple[Tensor, Tensors]:
        with torch.autocast(self._device.type, self.dtype, enabled=self.dtype != torch.float32):
            return self._compute_loss(send_to_device(batch, self._device, non_blocking=True))


class _Trainer:
    def __init__(
        self, accelerator: Accelerator, module: _LossModule, schedule: Schedule, muon_module: nn.Module
    ) -> None:
        self.step, self.seconds, self.cpu_seconds = 0, 0.0, 0.0
        self._accelerator, self._schedule = accelerator, schedule
        self._local_module, self._module = module, accelerator.prepare(module).train()
        self._optimizers = create_optimizers(module, muon_module, schedule, accelerator.num_processes > 1)
        self._scaler = torch.GradScaler(accelerator.device.type, enabled=module.dtype == torch.float16)
        self._totals: Tensors = {}
        accelerator.register_for_checkpointing(self)

    @property
    def is_finished(self) -> bool:
        return self._schedule.get_progress(self.step) >= 1

    def run_step(self, batches: Iterator[Tensors]) -> None:
        """Dropout is seeded by batch index, so a restart or another process count gives the same weights."""
        start, cpu_start = time.monotonic(), time.process_time()
        accelerator, batch_count = self._accelerator, self._schedule.batches_per_step
        step_indices = range(self.step * batch_count, (self.step + 1) * batch_count)
        indices = step_indices[accelerator.process_index :: accelerator.num_processes]
        for index in indices:
            batch = next(batches)
            torch.manual_seed(index)
            with nullcontext() if index == indices[-1] else accelerator.no_sync(self._module):
                loss, counts = self._module(batch)
                accelerator.backward(self._scaler.scale(loss / len(indices)))
            _add_counts(self._totals, counts | {"loss": torch.stack([loss.detach(), loss.new_ones(())])})
        self._update_parameters()
        self.step += 1
        self.cpu_seconds += (time.process_time() - cpu_start) * accelerator.num_processes
        # Every rank uses the clock of rank 0, so that they save at the same step.
        (self.seconds,) = broadcast_object_list([self.seconds + time.monotonic() - start])

    def _update_parameters(self) -> None:
        for optimizer, _ in self._optimizers:
            self._scaler.unscale_(optimizer)
        dense = [p for p in self._module.parameters() if p.grad is not None and not p.grad.is_sparse]
        nn.utils.clip_grad_norm_(dense, 1)
        factor = self._schedule.get_rate_factor(self.step)
        for optimizer, peak_rate in self._optimizers:
            optimizer.param_groups[0]["lr"] = peak_rate * factor
            self._scaler.step(optimizer)
            optimizer.zero_grad()
        self._scaler.update()

    def log_progress(self, name: str) -> None:
        """Log the means since the last call. Raise TrainerError if training has diverged."""
        loss_sum, batch_count = self._totals.pop("loss").tolist()
        loss, accuracies, self._totals = loss_sum / batch_count, _compute_accuracies(self._totals), {}
        if not math.isfinite(loss):
            raise TrainerError(f"training of {name} diverged: the loss is {loss} at step {self.step}")
        if self._accelerator.is_main_process:
            percent = 100 * self._schedule.get_progress(self.step)
            log.info("%s: %d%%, step %d, loss %.3f %s", name, percent, self.step, loss, accuracies or "")

    @torch.no_grad()
    def evaluate(self, batches: Iterable[Tensors]) -> dict[str, float]:
        self._module.eval()
        totals: Tensors = {}
        for batch in batches:
            _add_counts(totals, self._local_module(batch)[1])
        return _compute_accuracies(totals)

    def save_checkpoint(self, checkpoint: Path) -> None:
        for optimizer, _ in self._optimizers:
            if isinstance(optimizer, ZeroRedundancyOptimizer):
                optimizer.consolidate_state_dict()
        if self._accelerator.is_main_process:
            with replace_atomically(checkpoint) as staged:
                self._accelerator.save_state(str(staged), safe_serialization=False)
        self._accelerator.wait_for_everyone()

    def load_checkpoint(self, checkpoint: Path) -> None:
        try:
            self._accelerator.load_state(str(checkpoint), map_location="cpu")
        except (OSError, KeyError, RuntimeError, ValueError, EOFError, UnpicklingError) as error:
            raise TrainerError(
                f"checkpoint {checkpoint} is damaged or belongs to another network: delete it to restart"
            ) from error

    def state_dict(self) -> dict[str, Any]:
        optimizers = [optimizer.state_dict() for optimizer, _ in self._optimizers]
        progress = self.step, self.seconds, self.cpu_seconds
        return {"optimizers": optimizers, "scaler": self._scaler.state_dict(), "progress": progress}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        for (optimizer, _), optimizer_state in zip(self._optimizers, state["optimizers"], strict=True):
            optimizer.load_state_dict(optimizer_state)
        if state["scaler"]:
            self._scaler.load_state_dict(state["scaler"])
        self.step, self.seconds, self.cpu_seconds = state["progress"]


def _add_counts(totals: Tensors, counts: Tensors) -> None:
    for name, value in counts.items():
        totals[name] = totals[name] + value if name in totals else value


def _compute_accuracies(totals: Tensors) -> dict[str, float]:
    pairs = {name: counts.tolist() for name, counts in totals.items()}
    return {name: round(100 * correct / total, 2) for name, (correct, total) in pairs.items() if total}
