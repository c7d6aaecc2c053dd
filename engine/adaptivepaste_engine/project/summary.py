"""What one module defines and imports. The scan uses indentation alone, so invalid code is tolerated."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from ..analysis.import_statements import Import, find_imports
from ..text.blocks import Outline
from ..text.lexing import LogicalLine, mask_literals

CALL = "()"
"""Takes the position of an attribute name to record that an object is called."""
MODULE_BODY = "<module>"

_SETUP_WORDS = (
    "sys.",
    "environ",
    "env(",
    "dir(",
    "directory(",
    "patch",
    "require_version",
    ".use(",
    "django",
    "Config.set(",
)
_SETUP_CODE = re.compile(
    r"\b(?:(?:sys\.(?:path|meta_path|modules)|environ)"
    r"(?:\.(?:insert|append|extend|remove|update|setdefault|pop)\(|(?:\[[^=\n]*\])? *[+|]?=(?!=))"
    r"|(?:putenv|load_dotenv|read_env|addsitedir|add_dll_directory|chdir|patch_all|monkey_patch"
    r"|require_version|(?:matplotlib|mpl)\.use|django\.setup|Config\.set)\()"
)
_NOT_RUN_ON_IMPORT = re.compile(r"if (?:__name__ *==|(?:\w+\.)?TYPE_CHECKING\b)")
_DEFINITION = re.compile(r"(?:async +)?(?:def|class|type) +(\w+)")
_TARGETS = re.compile(r"(?:[\w ,*()\[\]]++=(?!=))++|\w+(?= *:[^=]*=)")
_FIELD = re.compile(r"\w+(?= *[:=])")
_NAME = re.compile(r"\w+")
_CHAIN_OR_CALL = re.compile(r"(?<![\w.])\w++(?:(?:\.\w++)++|\()|@\w++(?=\r?\n)")
_BASE = re.compile(r"[(,]\s*([\w.]+)\s*(?=[,)])")
_SUBSCRIPT = re.compile(r"\[(?:[^\[\]]|\[[^\[\]]*\])*\]")
_SELF_ASSIGNMENT = re.compile(r"self\.(\w++)(?=(?:, *[\w.]++){,8} *(?::[^=\n]{,200}+)?=(?!=))")
_SCRIPT_STATEMENT = re.compile(r"(?:while\b|(?:print|input|main|exit|sys\.exit|\w+\.(?:run|mainloop))\()")


class Execution(Enum):
    """When an import statement runs."""

    ALWAYS = auto()
    CONDITIONAL = auto()
    DEFERRED = auto()
    """Not when the module is imported: in a function, or under `TYPE_CHECKING` or a main guard."""


class ClassSummary(NamedTuple):
    bases: tuple[str, ...]
    attributes: tuple[str, ...]


@dataclass(slots=True)
class ModuleSummary:
    is_readable: bool = True
    definitions: dict[str, bool] = field(default_factory=dict)
    """For each module-level name other than imports, whether it is a function or a class."""
    classes: dict[str, ClassSummary] = field(default_factory=dict)
    imports: dict[Import, Execution] = field(default_factory=dict)
    references: set[tuple[str, str]] = field(default_factory=set)
    """Pairs of an imported dotted name and an attribute that is imported or read from it, or `CALL`."""
    declared_exports: set[str] | None = None
    """The names in `__all__`, if it is a literal."""
    setup_names: tuple[str, ...] = ()
    """The functions that contain set-up code, and `MODULE_BODY` if importing the module runs some."""
    is_script: bool = False
    """Importing the module would run a program."""

    @property
    def eager_imports(self) -> list[Import]:
        return [item for item, execution in self.imports.items() if execution is not Execution.DEFERRED]


def find_setup_code(masked: str) -> list[int]:
    """Return the offsets of code that changes how later imports behave, such as `sys.path.insert(...)`."""
    if not any(word in masked for word in _SETUP_WORDS):  # Much faster than the pattern.
        return []
    return [match.start() for match in _SETUP_CODE.finditer(masked)]


def parse_bases(header: str) -> tuple[str, ...]:
    """Return the dotted names of the base classes in a class header."""
    return tuple(_BASE.findall(_SUBSCRIPT.sub("", re.sub(r"#[^\r\n]*", "", header))))


def summarize_module(text: str) -> ModuleSummary:
    masked = mask_literals(text)
    outline, summary, setup_offsets = Outline(masked), ModuleSummary(), find_setup_code(masked)
    export_lines = []
    for line, end in _iter_scope_lines(outline, 0, len(masked)):
        code, definition = line.code, _DEFINITION.match(line.code)
        if any(line.start <= offset < end for offset in setup_offsets) and not _NOT_RUN_ON_IMPORT.match(code):
            summary.setup_names += (definition[1] if definition else MODULE_BODY,)
        if definition:
            summary.definitions[definition[1]] = True
            if line.keyword == "class":
                summary.classes[definition[1]] = _summarize_class(outline, line, end)
        elif code.startswith("__all__"):
            export_lines.append(line)
        elif "import" in code and (imports := [item for _, item in find_imports(code.replace("\r", " "))]):
            is_conditional = line.indent or line.keyword
            for item in imports:
                summary.imports.setdefault(
                    item, Execution.CONDITIONAL if is_conditional else Execution.ALWAYS
                )
        elif not line.keyword and (targets := _TARGETS.match(code)):
            summary.definitions |= dict.fromkeys(_find_target_names(targets[0]), False)
        summary.is_script |= not line.indent and bool(_SCRIPT_STATEMENT.match(code))
    if export_lines and all(_is_literal_export(line) for line in export_lines):
        summary.declared_exports = {
            name
            for line in export_lines
            for name in re.findall(r"""['"](\w+)['"]""", text[line.start : line.end])
        }
    for _, item in find_imports(masked):
        summary.imports.setdefault(item, Execution.DEFERRED)
    summary.references.update(_find_references(masked, summary))
    return summary


def _iter_scope_lines(outline: Outline, start: int, end: int) -> Iterator[tuple[LogicalLine, int]]:
    """Yield the lines that run with the scope from `start` to `end`, each with the end of its body."""
    lines = outline.iter_lines_after(start)
    while (line := next(lines, None)) and line.start < end:
        line_end = line.end
        if line.keyword in ("def", "class") or _NOT_RUN_ON_IMPORT.match(line.code):
            line_end = outline.find_block_end(line)
            lines = outline.iter_lines_after(line_end)
        yield line, line_end


def _find_target_names(targets: str) -> list[str]:
    """Return the names in `a = b, c =`. A subscript, or a call up to a keyword argument, binds none."""
    return [] if re.search(r"\w[(\[]", targets) else _NAME.findall(targets)


def _is_literal_export(line: LogicalLine) -> bool:
    return {*_NAME.findall(line.code)} <= {"__all__", "append", "extend", "list", "tuple", "str"}


def _summarize_class(outline: Outline, header: LogicalLine, end: int) -> ClassSummary:
    attributes, is_property = _SELF_ASSIGNMENT.findall(outline.masked, header.end, end), False
    for line, _ in _iter_scope_lines(outline, header.end, end):
        if definition := _DEFINITION.match(line.code):
            attributes += [definition[1]] * is_property
        elif not line.keyword and (name := _FIELD.match(line.code)):
            attributes.append(name[0])
        is_property = line.code.startswith("@") and (is_property or "property" in line.code)
    public = (sys.intern(name) for name in dict.fromkeys(attributes) if not name.startswith("__"))
    return ClassSummary(parse_bases(header.code), tuple(public))


def _find_references(masked: str, summary: ModuleSummary) -> Iterator[tuple[str, str]]:
    yield from ((item.module, item.name) for item in summary.imports if item.name)
    targets = {item.bound: item.target for item in summary.imports}
    for chain in {*_CHAIN_OR_CALL.findall(masked)}:
        root, *attributes = (
            (chain[1:] + "(" if chain[0] == "@" else chain).replace("(", "." + CALL).split(".")
        )
        if dotted_name := targets.get(root):
            for attribute in attributes:
                yield sys.intern(dotted_name), sys.intern(attribute)
                dotted_name += "." + attribute
