"""Write a network in the format that the engine's `BagModel` loads."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from torch import nn

from adaptivepaste_engine.text.atomic import replace_atomically

from ..export import export_network
from ..training.loop import Tensors
from .layers import BagPooling
from .samples import LABEL_NAMES


def export_bag_model(
    network: nn.Module,
    batches: Sequence[Tensors],
    output_names: Sequence[str],
    path: Path,
    tables: Mapping[str, Any],
) -> None:
    """Quantize `network` in place and export it to `path`, with `tables` in the `.npz` file beside it."""
    for module in [*network.modules()]:
        if isinstance(module, BagPooling):
            module.quantize()
    examples = [
        {k: v for k, v in batch.items() if k not in LABEL_NAMES} for batch in (batches[-1], batches[0])
    ]
    export_network(network, examples, output_names, path)
    with replace_atomically(path.with_suffix(".npz")) as staged, staged.open("wb") as stream:
        np.savez_compressed(stream, allow_pickle=False, **tables)
