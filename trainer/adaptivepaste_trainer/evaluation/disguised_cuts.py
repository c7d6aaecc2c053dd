"""Score the engine, at its default thresholds, on disguised cuts and on the written validation pastes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from tqdm import tqdm

from adaptivepaste_engine import Engine, Kind, Paste, Refusal

from .. import corpus
from ..datasets.disguises.disguise import Mode
from ..datasets.disguises.generator import Example, ExampleGenerator
from ..datasets.disguises.tables import Tables
from ..datasets.disguises.written import CURSOR_MARK, FRESH_NAME, read_written_pastes

_MAX_CASES_PER_FILE = 4
_WIRING_KINDS = frozenset({Kind.INPUT, Kind.RESULT, Kind.TOY, Kind.LITERAL, Kind.KEY})


class Case(NamedTuple):
    group: str
    paste: Paste
    expected: Mapping[str, str]
    """For each slot that must change, the user's code or FRESH_NAME."""
    scored_kinds: frozenset[Kind] = _WIRING_KINDS


class Score(NamedTuple):
    is_correct: bool
    """Every expected change was made, and no incorrect one."""
    has_incorrect_change: bool


def iter_disguised_cases(
    repositories: Sequence[Path], tables: Tables, cases_per_repository: int
) -> Iterator[Case]:
    def iter_examples(repository: Path) -> Iterator[Example]:
        rng, generator, files = Random(0), ExampleGenerator(tables, []), [*corpus.read_files(repository)]
        for file in rng.sample(files, len(files)):
            examples = generator.generate_examples(file.text, rng.getrandbits(64))
            answers = [example for example in examples if example.mode is Mode.ANSWER]
            yield from rng.sample(answers, min(len(answers), _MAX_CASES_PER_FILE))

    for repository in repositories:
        yield from map(_make_case, islice(iter_examples(repository), cases_per_repository))


def iter_written_cases(cases_per_topic: int) -> Iterator[Case]:
    for _, pastes in groupby(read_written_pastes("validation"), lambda paste: paste.topic):
        for written in islice(pastes, cases_per_topic):
            above, _, below = written.source.partition(CURSOR_MARK)
            paste = _make_paste(above, written.clipboard, below)
            if written.labels_literals:
                yield Case("written, with literals", paste, written.names)
            else:
                yield Case("written", paste, written.names, _WIRING_KINDS - {Kind.LITERAL, Kind.KEY})


def score_cases(engine: Engine, cases: Iterable[Case]) -> Iterator[dict[str, float | str]]:
    """Yield each group's number of pastes, and the percentages that are correct and incorrectly changed."""
    groups = defaultdict[str, list[Score]](list)
    for case in tqdm(cases, "Evaluating", unit="paste", disable=None):
        groups[case.group].append(score_case(engine, case))
    for group, scores in sorted(groups.items()):
        correct, incorrect = (
            round(100 * sum(column) / len(scores), 1) for column in zip(*scores, strict=True)
        )
        yield {"group": group, "pastes": len(scores), "correct": correct, "changed_incorrectly": incorrect}


def score_case(engine: Engine, case: Case) -> Score:
    """A refusal is not correct. A fresh name that was not expected keeps the meaning, so it is allowed."""
    try:
        proposal = engine.propose(case.paste)
    except Refusal:
        return Score(is_correct=False, has_incorrect_change=False)
    wired, fresh = {}, set()
    for result in proposal.render(proposal.choose()).rendered.values():
        edit, new = result.edit, result.new
        if result.is_applied and edit.slot and edit.kind in (*case.scored_kinds, Kind.CLASH):
            if any(option.is_fresh and option.name == new for option in edit.options):
                fresh.add(edit.slot)
            else:
                wired[edit.slot] = new
    has_incorrect_change = any(case.expected.get(slot) != new for slot, new in wired.items())
    # Sample data is wired through either its variable or its literal, so only the targets are compared.
    is_complete = all(
        slot in fresh if new == FRESH_NAME else new in wired.values() for slot, new in case.expected.items()
    )
    return Score(is_complete and not has_incorrect_change, has_incorrect_change)


def _make_case(example: Example) -> Case:
    """A placeholder must change if the file has its original outside the cut."""
    context, finder = example.cursor.context, example.cursor.finder
    text, offsets = context.file.analysis.text, context.hole.offsets
    mentioned = {symbol.name for symbol in finder.expressions + finder.keys}
    originals = {
        old: new for old, new in example.originals.items() if new in mentioned or context.find_symbol(new)
    }
    literals = {slot.text for slot in example.slots if slot.is_literal} & originals.keys()
    # A variable that has the user's name already must change only if it is assigned sample data.
    expected = {
        old: new
        for old, new in originals.items()
        if old != new or new in map(originals.get, literals - {old})
    }
    paste = _make_paste(text[: offsets.start], example.snippet.text, text[offsets.stop :])
    return Case("disguised, with literals" if literals else "disguised", paste, expected)


def _make_paste(above: str, snippet: str, below: str) -> Paste:
    return Paste(above + below, snippet, above.count("\n") + 1, len(above) - above.rfind("\n"))
