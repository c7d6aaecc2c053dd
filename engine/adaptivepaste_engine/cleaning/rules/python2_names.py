"""The builtins, methods and modules that Python 3 renamed or removed.

Fissix does the conversions. The patterns here decide where, so that Python 3 code never loads it.
"""

import re
from collections.abc import Iterator
from itertools import takewhile

from ...paste import TextEdit, apply_edits
from ...text.lexing import LogicalLine, contains_name, mask_literals, split_logical_lines
from ..bindings import find_bound_names
from ..context import Cleanup, Context, Trigger, define_rule, is_valid_snippet
from ..fixers import run_fixer

_NAME_START = r"(?<![\w.])"
_ITERTOOLS = r"(?:izip|imap|ifilter|izip_longest|ifilterfalse)\b"
_PATTERN_BY_FIXER = {
    "xrange": rf"{_NAME_START}xrange(?=\()",
    "raw_input": rf"{_NAME_START}raw_input(?=\()",
    "unicode": rf"{_NAME_START}(?:unichr\b|unicode(?=\(|[,)]|:(?! *\w))|(?<= is )unicode\b)",
    "basestring": rf"{_NAME_START}basestring\b",
    "long": rf"{_NAME_START}long(?=\(|, (?:int|float)\b)|(?<=\bint, )long\b",
    "standarderror": rf"{_NAME_START}StandardError\b",
    "execfile": rf"{_NAME_START}execfile(?=\()",
    "dict": r"\.(?:iter|view)(?:keys|items|values)(?=\(\))",
    "has_key": r"\.has_key(?=\()",
    "xreadlines": r"\.xreadlines(?=\(\))",
    "next": r"\.next(?=\(\))",
    "getcwdu": r"(?<=\bos)\.getcwdu\b",
    "renames": r"(?<=\bsys)\.maxint\b",
    "itertools": rf"(?:{_NAME_START}|(?<=\bitertools\.)){_ITERTOOLS}",
}
_NAME = re.compile("|".join(f"(?P<{fixer}>{pattern})" for fixer, pattern in _PATTERN_BY_FIXER.items()))
_UNIQUE_MODULES = (
    "cPickle|cStringIO|__builtin__|copy_reg|SocketServer|ConfigParser|Tkinter|Tkconstants|tkFont|tkMessageBox|"
    "tkFileDialog|tkSimpleDialog|tkColorChooser|_winreg|xmlrpclib|SimpleXMLRPCServer|httplib|htmlentitydefs|"
    "cookielib|BaseHTTPServer|SimpleHTTPServer|CGIHTTPServer|urllib2"
)
# These are also the names of Python 3 classes and functions.
_AMBIGUOUS_MODULES = "StringIO|Queue|HTMLParser|Cookie|ScrolledText|urlparse"
_MODULE_IMPORT = re.compile(
    rf"(?m)^[ \t]*+(?:from|import(?: [\w.]+,)*?) "
    rf"({_UNIQUE_MODULES}|{_AMBIGUOUS_MODULES}|ttk|robotparser)\b(?!\.)"
)
_MEMBER = r"(?:\.| import )"
_MODULE_USE = re.compile(
    rf"{_NAME_START}((?:{_UNIQUE_MODULES})(?=\.(?!_))|(?:{_AMBIGUOUS_MODULES})(?=\.(?:[A-Z]|url|parse_qs))"
    rf"|urllib(?={_MEMBER}(?:url|quote|unquote|\w*URLopener|pathname2url))"
    rf"|thread(?={_MEMBER}(?:start_new|allocate_lock))|commands(?={_MEMBER}get(?:status)?output))"
)
_COMPATIBILITY_CODE = re.compile(r"\b(?:ImportError|ModuleNotFoundError|NameError|version_info|PY[23])\b")
# Python 3 libraries have `next` methods too, so converting one requires evidence of an iterator.
_ITERATOR_CODE = re.compile(
    r"\b(?:yield|iter\w*|csv|cycle|islice|groupby|os\.walk)\b|(?:reader|\bit|gen)\.next"
)
_URLLIB_IMPORTS = re.compile(r"urllib\.request, urllib\.(?:error|parse), urllib\.(?:error|parse)")
_MAX_LINE_LENGTH = 5000


@define_rule(trigger=Trigger.VALID)
def convert_python2_names(code: str, context: Context) -> str:
    """Convert each name that neither the snippet nor the file defines or already uses."""
    masked = mask_literals(code)
    fixer_by_name = _find_python2_names(code, masked, context)
    if not fixer_by_name:
        return code
    conversions = [*_convert_lines(code, masked, fixer_by_name)]
    uses = "\n".join(new for line, _, new in conversions if not line.code.startswith("import "))
    changes: dict[tuple[str, ...], tuple[Cleanup, list[TextEdit]]] = {}
    for line, names, new in conversions:
        if line.code.startswith(("import ", "from ")):
            new = _simplify_import(new, uses).replace("\n", "\n" + line.indent)
        if new != (old := code[line.code_start : line.code_end]):
            edit = _make_minimal_edit(code, line, new)
            if edit.text.isidentifier() and code[edit.start : edit.end].isidentifier():
                old, new = code[edit.start : edit.end], edit.text
            reason = f"Converted Python 2's {', '.join(f'`{name}`' for name in names)}."
            changes.setdefault(names, (Cleanup("conversion", reason, old=old, new=new), []))[1].append(edit)
    if not is_valid_snippet(apply_edits(code, [edit for _, edits in changes.values() for edit in edits])):
        return code
    return context.apply_changes(code, [*changes.values()])


def _find_python2_names(code: str, masked: str, context: Context) -> dict[str, str]:
    """Return the fixer for each name to convert."""
    matches = {match[0]: match.lastgroup or "" for match in _NAME.finditer(masked)}
    imported, used = {*_MODULE_IMPORT.findall(masked)}, {*_MODULE_USE.findall(masked)}
    if not (matches or imported or used) or _COMPATIBILITY_CODE.search(masked):
        return {}
    bound_names, file_code = find_bound_names(code), context.file_code
    fixer_by_name = {}
    for text, fixer in matches.items():
        name = text.removeprefix(".")
        is_in_file = (
            contains_name(file_code, text) if name == text else re.search(rf"(?:\.|def ){name}\b", file_code)
        )
        if name not in bound_names and not is_in_file:
            fixer_by_name[name] = fixer
    for name in sorted(imported | used):
        is_shadowed = name not in imported and (name in bound_names or contains_name(file_code, name))
        if name == "urllib" or not (is_shadowed or name in _MODULE_IMPORT.findall(file_code)):
            fixer_by_name[name] = "urllib" if name.startswith("urllib") else "imports"
    is_python2 = len(fixer_by_name) > 1 or any("Python 2" in cleanup.reason for cleanup in context.cleanups)
    if not (is_python2 or _ITERATOR_CODE.search(masked)):
        fixer_by_name.pop("next", None)
    return fixer_by_name


def _convert_lines(
    code: str, masked: str, fixer_by_name: dict[str, str]
) -> Iterator[tuple[LogicalLine, tuple[str, ...], str]]:
    """Yield each line that has Python 2 names, with those names and its converted code."""
    pattern, bound_names = re.compile(rf"\b(?:{'|'.join(fixer_by_name)})\b"), find_bound_names(code)
    for line in split_logical_lines(masked):
        # After `from StringIO import StringIO`, the name no longer refers to the module.
        is_import = line.code.startswith("from ")
        names = dict.fromkeys(
            name for name in pattern.findall(line.code) if is_import or name not in bound_names
        )
        if names and len(line.code) <= _MAX_LINE_LENGTH:
            new = code[line.code_start : line.code_end]
            for name in names:
                fixer = fixer_by_name[name]
                new = run_fixer(
                    "itertools_imports" if is_import and fixer == "itertools" else fixer, new, name
                )
            yield line, tuple(names), new


def _simplify_import(statement: str, uses: str) -> str:
    """Remove a redundant alias, and the submodules of `urllib` that are not in `uses`."""

    def filter_submodules(match: re.Match[str]) -> str:
        return ", ".join(module for module in match[0].split(", ") if module in uses) or "urllib.request"

    return re.sub(r"(?<![\w.])(\w+) as \1\b", r"\1", _URLLIB_IMPORTS.sub(filter_submodules, statement))


def _make_minimal_edit(code: str, line: LogicalLine, new: str) -> TextEdit:
    """Return the edit that turns the code of `line` into `new`, without their common prefix and suffix."""
    if not new.strip():
        return TextEdit(line.start, line.end + 1, "")
    old_tokens, new_tokens = (
        re.findall(r"\w+|\W", text) for text in (code[line.code_start : line.code_end], new)
    )
    prefix = _find_common_prefix(old_tokens, new_tokens)
    suffix = _find_common_prefix(old_tokens[len(prefix) :][::-1], new_tokens[len(prefix) :][::-1])
    start, end = len("".join(prefix)), len("".join(suffix))
    return TextEdit(line.code_start + start, line.code_end - end, new[start : len(new) - end])


def _find_common_prefix(first: list[str], second: list[str]) -> list[str]:
    return [
        token for token, _ in takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))
    ]
