"""Generate examples: several disguised snippets for each cursor in a file or a written paste."""

from collections import deque
from collections.abc import Iterator, Sequence, Set
from random import Random
from typing import NamedTuple

from adaptivepaste_engine.analysis.chains import RECEIVERS
from adaptivepaste_engine.analysis.context import BUILTINS, Context, File, Hole
from adaptivepaste_engine.analysis.mentions import MentionIndex
from adaptivepaste_engine.analysis.scopes import Analysis, Role, analyze_scopes
from adaptivepaste_engine.analysis.slots import Slot, SlotKind, find_literal_slots, make_variable_slot
from adaptivepaste_engine.paste import TextEdit, apply_edits
from adaptivepaste_engine.prediction.usage.extraction import create_file_extractor
from adaptivepaste_engine.prediction.wiring.cursor import CursorEncoder
from adaptivepaste_engine.text.words import is_mask

from .disguise import Destination, Disguise, Disguiser, Mode, ParsedCut
from .placeholders import PlaceholderSampler
from .selection import (
    Position,
    Selection,
    find_helper,
    is_answer_like,
    list_statements,
    make_hole,
    select_expression,
    select_statements,
)
from .tables import Tables
from .written import CURSOR_MARK, FRESH_NAME, WrittenPaste

_ATTEMPTS_PER_STATEMENT = 0.3
_MAX_ATTEMPTS_PER_FILE = 150
_WRITTEN_PASTE_RATES = {False: 0.025, True: 0.012}
"""By `labels_literals`, the probability that such a written paste follows a cursor of a real file."""
_PLACEHOLDER = "__cursor__"


class Example(NamedTuple):
    cursor: CursorEncoder
    snippet: Analysis
    slots: list[Slot]
    originals: dict[str, str]
    """The author's text for each slot that was disguised."""
    mode: Mode
    has_key_labels: bool = True


class _Request(NamedTuple):
    cut: ParsedCut
    mode: Mode = Mode.ANSWER
    needs_literal: bool = False


class SourceFile:
    def __init__(self, text: str) -> None:
        self.text, self.analysis = text, analyze_scopes(text)
        self.index, self._file = MentionIndex(self.analysis), File(self.analysis)
        self._extractor = create_file_extractor(self._file)
        occurrences = self.analysis.occurrences
        variables = {o.name for o in occurrences if o.role in (Role.ASSIGN, Role.PARAMETER)}
        self.fixed_names = {o.name for o in occurrences if o.role >= Role.DEFINE} - variables - BUILTINS
        self.positions = list_statements(self.analysis.module.node)

    def create_destination(self, hole: Hole) -> Destination:
        return Destination(CursorEncoder(Context(self._file, hole), self._extractor, self.index))


class ExampleGenerator:
    def __init__(self, tables: Tables, written_pastes: Sequence[WrittenPaste]) -> None:
        self._rng = Random()
        self._written_groups = [
            (pastes, rate)
            for labels_literals, rate in _WRITTEN_PASTE_RATES.items()
            if (pastes := [p for p in written_pastes if p.labels_literals == labels_literals])
        ]
        self._common_attributes = {*tables["common_attributes"], *BUILTINS}
        self._imported_names = {*tables["imported_names"]}
        self._disguiser = Disguiser(PlaceholderSampler(tables, self._rng), self._common_attributes, self._rng)
        self._recent_cuts: deque[ParsedCut] = deque(maxlen=400)

    def generate_examples(self, text: str, seed: int) -> Iterator[Example]:
        """Yield examples from the file `text`, interleaved with some from written pastes."""
        rng, file = self._rng, SourceFile(text)
        rng.seed(seed)
        attempt_count = int(len(file.positions) * _ATTEMPTS_PER_STATEMENT + rng.random())
        for _ in range(min(attempt_count, _MAX_ATTEMPTS_PER_FILE)):
            examples = [*self._generate_from_position(file, rng.randrange(len(file.positions)))]
            yield from examples
            for pastes, rate in self._written_groups if examples else ():
                if rng.random() < rate:
                    yield from self.generate_from_paste(rng.choice(pastes))

    def generate_from_paste(self, paste: WrittenPaste) -> Iterator[Example]:
        """Yield the paste as it was written and, where its renames give runnable code, disguised anew."""
        file = SourceFile(paste.source.replace(CURSOR_MARK, _PLACEHOLDER))
        destination = file.create_destination(Hole.from_cursor(file.analysis.by_name[_PLACEHOLDER][0]))
        fixed_names = self._imported_names - destination.symbols.keys() - paste.names.keys()
        fixed_names |= {name for name, symbol in destination.symbols.items() if not symbol.is_variable}
        written, originals = ParsedCut(paste.clipboard, fixed_names), dict(paste.names)
        for slot in written.literals if paste.kind == "sample-data" else ():
            if (parent := slot.links[0].parent) and parent.type == "assignment":
                originals[slot.text] = originals.get(
                    written.analysis.get_source(parent.node.children[0]), slot.text
                )
        example = _make_example(destination, Disguise(paste.clipboard, originals), fixed_names, Mode.WRITTEN)
        yield example._replace(has_key_labels=paste.labels_literals)
        if not paste.labels_literals and paste.kind != "sample-data" and FRESH_NAME not in originals.values():
            edits = [
                TextEdit(r.start, r.end, new)
                for old, new in originals.items()
                for r in written.references.get(old, ())
            ]
            imported_names = {o.name for o in written.analysis.occurrences if o.role is Role.IMPORT}
            cut = ParsedCut(apply_edits(paste.clipboard, edits), fixed_names | imported_names)
            mode = self._rng.choice([Mode.ANSWER, Mode.ORIGINAL])
            yield from self._disguise(destination, [_Request(cut, needs_literal=True), _Request(cut, mode)])

    def _generate_from_position(self, file: SourceFile, index: int) -> Iterator[Example]:
        rng, position = self._rng, file.positions[index]
        selection = select_expression(file.text, position) if rng.random() < 0.36 else None
        selection = selection or self._select_statements(file, position)
        if not selection or not is_answer_like(selection, self._common_attributes, rng):
            return
        cut = ParsedCut(selection.text, file.fixed_names)
        is_top_down = rng.random() < (0.2 if selection.is_expression else 0.42)
        has_variable = cut.analysis.by_name.keys() - file.fixed_names - BUILTINS
        if not has_variable or not (hole := make_hole(file.index, selection, is_top_down)):
            return
        destination = file.create_destination(hole)

        requests = [_Request(cut), _Request(cut, needs_literal=True)]
        rates = {Mode.ANSWER: 0.25, Mode.MASKED: 0.15 if selection.is_expression else 0.9, Mode.ORIGINAL: 0.3}
        requests += [_Request(cut, mode) for mode, rate in rates.items() if rng.random() < rate]
        if not selection.is_expression and (helper := find_helper(file.index, selection)):
            requests[0] = _Request(
                ParsedCut(helper + cut.code, file.fixed_names), needs_literal=rng.random() < 0.3
            )
        if len(self._recent_cuts) > 100 and rng.random() < 0.25:
            other = self._recent_cuts[rng.randrange(len(self._recent_cuts) // 2)]
            requests.append(_Request(other, Mode.UNRELATED, rng.random() < 0.1))
        # With a later statement of the hidden code, no unread variable at the cursor gives the label away.
        hidden_offsets = range(selection.end, hole.offsets.stop)
        later = [p for p in file.positions[index + 1 : index + 16] if p.node.start_byte in hidden_offsets]
        for later_position in () if selection.is_expression else rng.sample(later, min(len(later), 3)):
            requests += self._request_later_cut(file, later_position, destination)
        self._recent_cuts.append(cut)
        yield from self._disguise(destination, requests)

    def _select_statements(self, file: SourceFile, position: Position) -> Selection | None:
        max_lines = 6 if self._rng.random() < 0.85 else 20
        return select_statements(file.text, position, self._rng.choice([1, 1, 2, 3, 4, 6, 9]), max_lines)

    def _request_later_cut(
        self, file: SourceFile, position: Position, destination: Destination
    ) -> list[_Request]:
        if not (selection := self._select_statements(file, position)):
            return []
        cut = ParsedCut(selection.text, file.fixed_names)
        defined_names = destination.symbols.keys() | cut.assigned_names | file.fixed_names | BUILTINS
        if len(cut.analysis.by_name.keys() - defined_names) > (self._rng.random() < 0.25):
            return []
        return [_Request(cut), _Request(cut, needs_literal=True)][: self._rng.randint(1, 2)]

    def _disguise(self, destination: Destination, requests: list[_Request]) -> Iterator[Example]:
        for cut, mode, needs_literal in requests:
            if disguise := self._disguiser.disguise_cut(cut, destination, mode, needs_literal):
                yield _make_example(destination, disguise, cut.fixed_names, mode)


def _make_example(destination: Destination, disguise: Disguise, fixed_names: Set[str], mode: Mode) -> Example:
    snippet = analyze_scopes(disguise.code)
    if mode is Mode.MASKED:
        slots = [make_variable_slot(name, own) for name, own in snippet.by_name.items() if is_mask(name)]
    else:
        builtins = BUILTINS - destination.symbols.keys() - disguise.originals.keys()
        slots = [
            *_iter_variable_slots(snippet, disguise, builtins | fixed_names),
            *find_literal_slots(snippet),
        ]
    return Example(destination.cursor, snippet, slots, disguise.originals, mode)


def _iter_variable_slots(snippet: Analysis, disguise: Disguise, library_names: Set[str]) -> Iterator[Slot]:
    """Yield the slots that the engine would find, given that it can import `library_names`."""
    index, skipped_names = MentionIndex(snippet), {*RECEIVERS, "_"}
    for text in disguise.originals:
        if "." in text and text.replace(".", "").isidentifier():
            skipped_names.add(root := text.partition(".")[0])
            mentions = (mention for o in snippet.by_name.get(root, ()) for mention in index.find_mentions(o))
            if links := tuple(mention.link for mention in mentions if mention.text == text):
                yield Slot(text, SlotKind.CHAIN, links)
    for name, occurrences in snippet.by_name.items():
        outer = [o for o in occurrences if not o.is_inner]
        roles = {o.role for o in outer}
        is_variable = Role.IMPORT not in roles and (Role.ASSIGN in roles or name not in library_names)
        if outer and is_variable and name not in skipped_names:
            yield make_variable_slot(name, outer)
