"""Properties of cleaning and of whole pastes, on generated programs."""

import ast
import contextlib
import random
from dataclasses import replace

import pytest
from engine import disguises, properties
from engine.programs import check_variables_survive, generate_paste
from hypothesis import given, settings
from hypothesis import strategies as st

from adaptivepaste_engine import Engine, Paste, Refusal
from adaptivepaste_engine.cleaning import Cleaned, clean_snippet
from adaptivepaste_engine.errors import BadCursorError
from adaptivepaste_engine.text.validity import is_valid

names = st.sampled_from(["a", "item", "items", "total", "path", "time", "len", "caf\u00e9"])
strings = st.sampled_from(["'&lt;\xa0\u201c'", '"# -("', '"""x\n>>> y\n+z\n  1"""', "f'{a}'"])
expressions = st.recursive(
    names | strings,
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            [
                *("{}({})", "({} - {})", "({}\n% {})", "({} < {})", "np.sum({}, {})", "os.path.join({}, {})"),
                *("[{} for item in {}]", "(lambda a: {})({})", "time.sleep({}, {})"),
            ]
        ),
        inner,
        inner,
    ),
    max_leaves=3,
)
simple = st.builds(
    str.format,
    st.sampled_from(["{} = {}\n", "{} += {}\n", "print({}, {})  # it's\n", "import os\n{} = {}\n"]),
    names,
    expressions,
)
headers = st.sampled_from(["if {}:\n", "for {} in items:\n", "def step({}):\n", "class Box({}):\n"])
programs = st.recursive(
    simple,
    lambda inner: (
        st.builds(
            lambda header, name, body: header.format(name) + disguises.indent_code(body),
            headers,
            names,
            inner,
        )
        | st.builds(str.__add__, inner, inner)
    ),
    max_leaves=5,
)


@st.composite
def disguised_snippets(draw):
    code = text = draw(programs)
    for kinds in (disguises.SPELLINGS, disguises.MARGINS, disguises.WRAPPERS):
        text = kinds[draw(st.sampled_from(list(kinds)))](text)
    return code, text


@st.composite
def pastes(draw):
    source = (
        draw(st.sampled_from(["", "import numpy\n", "from os import path\n"]))
        + draw(programs)
        + draw(programs)
    )
    statements = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.stmt))
    line = draw(st.sampled_from(sorted({statement.lineno for statement in statements})))
    return Paste(source.replace("\n", draw(st.sampled_from(["\n", "\r\n"]))), draw(programs), line)


@given(programs)
def test_valid_code_is_never_cleaned(code):
    assert clean_snippet(code) == Cleaned(code, ())


@settings(max_examples=300)
@given(disguised_snippets())
def test_cleaning_restores_the_program_and_its_strings(case):
    code, text = case
    assert ast.dump(ast.parse(clean_snippet(text).code)) == ast.dump(ast.parse(code))


@settings(max_examples=300)
@given(disguised_snippets(), st.randoms(use_true_random=False))
def test_damaged_text_gives_clean_code_or_a_refusal(case, rng):
    try:
        code = clean_snippet(disguises.corrupt_text(case[1], rng)).code
    except Refusal:
        return
    assert is_valid(code)
    assert clean_snippet(code) == Cleaned(code, ())


@settings(max_examples=100)
@given(pastes(), st.sampled_from([0, 0.5]), st.randoms(use_true_random=False))
def test_paste_between_statements_keeps_the_file_valid_and_its_variables_apart(paste, threshold, rng):
    properties.check_safety(Engine(predictor=properties.RandomPredictor(rng)).propose(paste), threshold)


@settings(max_examples=50)
@given(pastes(), st.randoms(use_true_random=False))
def test_adapting_twice_changes_nothing_more(paste, rng):
    properties.check_idempotence(Engine(predictor=properties.RandomPredictor(rng)).propose(paste))


@settings(max_examples=10)
@given(pastes(), st.randoms(use_true_random=False))
def test_every_column_is_safe_or_a_bad_cursor(paste, rng):
    engine, accepted_count = Engine(predictor=properties.RandomPredictor(rng)), 0
    for column in range(1, len(paste.source.splitlines()[paste.line - 1]) + 2):
        with contextlib.suppress(BadCursorError):
            properties.check_safety(engine.propose(replace(paste, column=column)), 0.5)
            accepted_count += 1
    assert accepted_count


@pytest.mark.parametrize(("padding_count", "paste_count"), [(0, 300), (150, 20)])
def test_running_the_adapted_program_leaves_its_variables_unchanged(padding_count, paste_count):
    rng = random.Random(0)
    engine = Engine(predictor=properties.RandomPredictor(rng))
    for _ in range(paste_count):
        paste, expected = generate_paste(rng, padding_count)
        check_variables_survive(engine.propose(paste), expected)
