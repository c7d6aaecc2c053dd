"""Turn the free variables of cuts into training samples, with the engine's own feature code."""

from collections.abc import Iterator
from functools import cache, partial
from operator import attrgetter
from random import Random

from adaptivepaste_engine.analysis.scopes import analyze_scopes
from adaptivepaste_engine.prediction.naming.features import NamingEncoder, format_naming_mask
from adaptivepaste_engine.prediction.usage.extraction import create_file_extractor
from adaptivepaste_engine.text.words import to_snake_case

from ..bags.samples import Sample, collate_labelled_samples, label_name
from ..datasets.cuts import iter_training_cuts
from ..datasets.shards import BatchSpec

_MAX_NAME_LENGTH = 32


def create_naming_spec(cut_density: float) -> BatchSpec[Sample]:
    make_samples = partial(_make_samples, cut_density)
    return BatchSpec(make_samples, attrgetter("encoded.size"), collate_labelled_samples)


def _make_samples(density: float, text: str, rng: Random) -> Iterator[Sample]:
    """Bound variables keep their names, as they have them once they are wired."""
    get_extractor = cache(create_file_extractor)
    for cut in iter_training_cuts(text, rng, density):
        if names := [name for name in cut.variables if not cut.is_bound(name, name)]:
            _, code, _ = cut.split_file({name: format_naming_mask(i) for i, name in enumerate(names)})
            file = cut.context.file
            encoder = NamingEncoder(analyze_scopes(code), file.fixed_names, cut.context, get_extractor(file))
            for index, name in enumerate(names):
                if (
                    len(name) <= _MAX_NAME_LENGTH
                    and name.isascii()
                    and (encoded := encoder.encode_variable(index))
                ):
                    yield label_name(*encoded, to_snake_case(name))
