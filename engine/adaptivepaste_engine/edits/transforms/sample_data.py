"""Drop the statements that only build or display sample data, once the user's variable replaces it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise, takewhile

from ...analysis.scopes import Role
from ...analysis.snippet import Snippet, Variable
from ..edit import Edit, Patch
from ..preparation import PreparedPaste
from ..safety import replaces_sample
from ._statements import Statement, find_statements, get_displayed_variable, make_drop_patch

_SEED_CALL = re.compile(r"(?:[\w.]+\.)?(?:manual_|set_)?seed\(\d+\)")
_MISSING_VALUE = re.compile(
    r"""\w+\.(?:i?loc|i?at|ix)\[(?:[-\d:, \[\]]|'\w*'|"\w*")+\] *= *(?:None|\w+\.(?i:nan|na|nat))"""
)
_MODIFICATION = re.compile(
    r"(?:\.\w+)?\[.*\] *[-+*/]?=[^=]|.*inplace=True|\.(?:sort|reverse|append|extend|update)\("
)
_LABEL_PRINT = re.compile(r"""print\(['"].*: *(?:\\n)?['"]\)""")


def drop_sample_dependents(prepared: PreparedPaste, rows: Sequence[Edit]) -> Iterator[Patch]:
    snippet = prepared.snippet
    variables = (snippet.replaceable[row.slot] for row in rows if row.slot and row.options)
    samples = {variable.name: variable for variable in variables if variable.sample}
    statements = find_statements(snippet)
    if samples:
        yield from _drop_prints(snippet, statements, samples)
        yield from _drop_inputs(snippet, statements, samples)
        yield from _drop_modifications(snippet, statements, samples)
    for label, statement in pairwise(statements):
        is_label = label.is_removable and _LABEL_PRINT.fullmatch(snippet.analysis.get_source(label.node))
        if is_label and statement.values and (samples or snippet.expected_names):
            yield make_drop_patch(
                snippet, label, label.drop_id, "It labels output that is gone", statement.is_rewritten
            )


def are_replaced(snippet: Snippet, samples: Sequence[Variable], applied: Mapping[str, str]) -> bool:
    return all(v.name in applied and replaces_sample(snippet, v, applied[v.name]) for v in samples)


def _drop_prints(
    snippet: Snippet, statements: list[Statement], samples: Mapping[str, Variable]
) -> Iterator[Patch]:
    displayed = {s.index: {get_displayed_variable(snippet, value) for value in s.values} for s in statements}
    prints = {s.index: s for s in statements if s.values and displayed[s.index] <= samples.keys()}
    # If nothing else reads the sample, printing it is the answer.
    used = {o.name for s in statements if s.index not in prints for o in s.occurrences if o.reads}

    def is_unneeded(statement: Statement, own: list[Variable], applied: Mapping[str, str]) -> bool:
        if not are_replaced(snippet, own, applied) or statement.assignment_id in applied:
            return False
        modified = (applied[v.name] for v in own if _is_modified(snippet, v, statement))
        return bool(snippet.expected_names) or all(_is_read_later(snippet, text) for text in modified)

    for statement in prints.values():
        own = [samples[name] for name in displayed[statement.index] if name]
        if statement.is_removable and displayed[statement.index] <= used:
            reason = "It only shows the sample data"
            yield make_drop_patch(
                snippet, statement, statement.sample_drop_id, reason, partial(is_unneeded, statement, own)
            )


def _is_read_later(snippet: Snippet, text: str) -> bool:
    symbol = snippet.context.find_symbol(text)
    return symbol is not None and snippet.flow.find_next_read(symbol) is not None


def _is_modified(snippet: Snippet, sample: Variable, display: Statement) -> bool:
    """Return whether `sample` is assigned to, in whole or in part, between its definition and `display`."""
    earlier = (o for o in sample.occurrences[1:] if o.start < display.node.start_byte)
    return any(o.role >= Role.UPDATE or _MODIFICATION.match(snippet.code, o.end) for o in earlier)


def _drop_modifications(
    snippet: Snippet, statements: list[Statement], samples: Mapping[str, Variable]
) -> Iterator[Patch]:
    """Drop the `df.loc[1, "A"] = np.nan` that completes a sample, if the answer goes on to work with it."""
    for variable in samples.values():
        own = [s for s in statements if any(o.name == variable.name for o in s.occurrences)][1:]
        modifications = [
            *takewhile(lambda s: _MISSING_VALUE.fullmatch(snippet.code, *s.node.byte_range), own)
        ]
        uses = (
            s
            for s in own[len(modifications) :]
            if not (s.values and all(get_displayed_variable(snippet, value) for value in s.values))
        )
        for statement in modifications if any(uses) else ():
            if statement.is_removable:
                condition, reason = partial(are_replaced, snippet, [variable]), "It completes the sample data"
                yield make_drop_patch(snippet, statement, statement.sample_drop_id, reason, condition)


def _drop_inputs(
    snippet: Snippet, statements: list[Statement], samples: Mapping[str, Variable]
) -> Iterator[Patch]:
    """Drop the `data = {...}` that only `df = pd.DataFrame(data)` reads, and the seed of random samples."""
    sample_by_node = {variable.sample: variable for variable in samples.values()}
    readers: dict[int, list[Variable]] = {}  # By the offset of a read: the samples that it helps to build.
    random_samples: list[Variable] = []
    uses_random_elsewhere = False
    for statement in reversed(statements):
        source, own = snippet.analysis.get_source(statement.node), []
        if _SEED_CALL.fullmatch(source):
            own = [] if uses_random_elsewhere else random_samples
        elif variable := _get_assigned_variable(snippet, statement):
            reads = variable.occurrences[1:]
            if reads and all(o.start in readers for o in reads):
                own = [sample for o in reads for sample in readers[o.start]]
        if own and statement.is_removable:
            reason = "Only the sample data needs it"
            yield make_drop_patch(
                snippet, statement, statement.sample_drop_id, reason, partial(are_replaced, snippet, [*own])
            )
        own = own or [*filter(None, [sample_by_node.get(statement.node)])]
        if own:
            readers |= {o.start: own for o in statement.occurrences}
        if re.search(r"rand|rng|shuffle|sample\(", source):
            random_samples = [*random_samples, *own]
            uses_random_elsewhere |= not own


def _get_assigned_variable(snippet: Snippet, statement: Statement) -> Variable | None:
    """Return the variable that `statement` initializes, unless the user's code reads it."""
    if statement.node.children[0].type != "assignment" or not statement.occurrences:
        return None
    variable = snippet.variables.get(snippet.analysis.get_source(statement.node.children[0].children[0]))
    if not variable or variable.name in snippet.expected_names or variable.string_spans:
        return None
    return variable if variable.occurrences[0] is statement.occurrences[0] else None
