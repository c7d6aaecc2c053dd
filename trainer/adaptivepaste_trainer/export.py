"""Export a network to ONNX, and check that ONNX Runtime agrees with PyTorch."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from adaptivepaste_engine.prediction.runtime import open_session
from adaptivepaste_engine.text.atomic import replace_atomically


def export_network(
    network: nn.Module, examples: Sequence[Mapping[str, Tensor]], output_names: Sequence[str], path: Path
) -> None:
    """Trace the first of `examples`. `path` is replaced only if all agree, so vary their shapes."""
    network.eval()
    path.parent.mkdir(parents=True, exist_ok=True)
    axes = {name: {axis: f"{name}{axis}" for axis in range(t.dim())} for name, t in examples[0].items()}
    with replace_atomically(path) as staged, warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            (examples[0], {}),
            staged,
            input_names=list(examples[0]),
            output_names=list(output_names),
            dynamic_axes=axes,
            do_constant_folding=False,  # Folding would convert the int8 tables back to floats.
            opset_version=18,
            dynamo=False,
        )
        session = open_session(staged.read_bytes(), threads=1)
        for example in examples:
            with torch.no_grad():
                expected_outputs = network(example)
            outputs = session.run(None, {name: value.numpy() for name, value in example.items()})
            for name, actual, expected in zip(output_names, outputs, expected_outputs, strict=True):
                message = f"{name} differs in ONNX"
                np.testing.assert_allclose(actual, expected.numpy(), rtol=1e-3, atol=1e-2, err_msg=message)


class Int8Embedding(nn.Module):
    """A frozen embedding table in int8, with one scale for each row."""

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        self.scales = nn.Buffer(table.detach().abs().amax(1, keepdim=True).clamp(min=1e-8) / 127)
        self.values = nn.Buffer((table.detach() / self.scales).round().to(torch.int8))

    def forward(self, ids: Tensor) -> Tensor:
        return self.values[ids].float() * self.scales[ids]
