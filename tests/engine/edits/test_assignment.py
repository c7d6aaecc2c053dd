import math
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adaptivepaste_engine.edits.assignment import NO_NAME, assign_one_to_one

NAMES = [NO_NAME, "a", "b", "c"]


@given(st.lists(st.lists(st.floats(0.05, 20), min_size=4, max_size=4), min_size=1, max_size=4))
def test_marginals_equal_those_of_exhaustive_enumeration(weights):
    distributions = [{name: w / sum(row) for name, w in zip(NAMES, row, strict=True)} for row in weights]
    totals = [dict.fromkeys(NAMES, 0) for _ in distributions]
    for names in product(NAMES, repeat=len(distributions)):
        if len([*filter(None, names)]) == len({*filter(None, names)}):
            weight = math.prod(own[name] for own, name in zip(distributions, names, strict=True))
            for total, name in zip(totals, names, strict=True):
                total[name] += weight
    for actual, total in zip(assign_one_to_one(distributions), totals, strict=True):
        assert actual == pytest.approx({n: w / sum(total.values()) for n, w in total.items()}, abs=1e-3)
