"""Labelled samples, and their batches."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from adaptivepaste_engine.prediction.bags import Arrays, EncodedSample, collate_samples, stack_padded

LABEL_NAMES = ("labels", "is_literal", "templates", "fillers")
NO_LABEL = -1
"""Pads every array of labels, and excludes a position from the loss."""


class Sample(NamedTuple):
    encoded: EncodedSample
    labels: Arrays


def collate_labelled_samples(samples: Sequence[Sample]) -> Arrays:
    labels = {name: stack_padded([s.labels[name] for s in samples], NO_LABEL) for name in samples[0].labels}
    return collate_samples([sample.encoded for sample in samples]) | labels


def label_name(encoded: EncodedSample, fillers: Sequence[str], name: str) -> Sample:
    templates, indices = zip(*iter_templates(name, fillers), strict=True)
    return Sample(encoded, {"templates": np.array(templates, "S50"), "fillers": np.array(indices, np.int8)})


def iter_templates(name: str, fillers: Sequence[str]) -> Iterator[tuple[str, int]]:
    """Yield each template and filler index that produce `name`, such as `new_{}` and that of `path`."""
    yield name, 0
    for index, filler in enumerate(fillers):
        if filler == name:
            yield "{}", index
        elif len(filler) > 2:
            if name.endswith("_" + filler):
                yield name.removesuffix(filler) + "{}", index
            if name.startswith(filler + "_") or name == filler + "s":
                yield "{}" + name.removeprefix(filler), index
