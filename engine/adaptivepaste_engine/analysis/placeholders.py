"""Recognize literals that an answer's author expects the reader to replace."""

import re

from .slots import Slot, SlotKind

_PLACEHOLDER = re.compile(
    r"""
      (?:^|[/\\=:@ <])(?:your|yours|some)[-_]?(?:file|dir|folder|path|api|key|token|secret|pass|user|name
        |url|host|server|domain|site|email|bucket|table|col|db|data|image|text|string|project|app|client
        |access|script|csv)
    | (?:^|[/\\])(?:your[-_]\w|my[-_]?(?:(?:csv|text|json)?file|dir|folder|path|bucket|table|database))
    | ://(?:user|username):(?:pass|password|passwd)@ | \.ext$ | ^(?:table|database|db|bucket)_?name$
    | \bpath[/\\_]+to[/\\_]
    | \bexample\.(?:com|org|net)\b
    | ^<(?:your|my|insert|enter|path|api|user|pass|token|file)[-\w ]*>$
    | ^(?:insert|enter|put|replace)[-_]\w+[-_]here$ | ^\w+[-_]goes[-_]here$ | ^(?:changeme|x{4,})$
    | ^(?:file|filename|file_name|foo|bar|example|sample)\d?\.[a-z]{2,7}$
    """,
    re.IGNORECASE | re.VERBOSE,
)
_EMBEDDED_PLACEHOLDER = re.compile(r"<(?i:your|insert)[-_ ][-\w ]+>|(?i:\bfrom (?:my|your)_?table\b)")
# Formats, encodings, algorithms, and files or devices that are the same for everyone.
_FIXED_MEANING = re.compile(
    r"""b?['"](?::memory:|/dev/\w+|/proc/.*|/etc/(?:passwd|hosts|os-release)|/usr/share/.*|requirements\.txt"""
    r"""|pyproject\.toml|(?i:utf-?\d+(?:-sig)?|ascii|latin-?1|md5|sha-?\d+)|\w\w_core_\w+|%[A-Za-z].*%[A-Za-z].*)['"]"""
)
_PLACEHOLDER_KEY = re.compile(
    r"(?i:(?:my|some|your)?_?(?:col|column|key)(?:_?name)?_?\d?|old_?(?:name|col)_?\d?)|[A-D]|[A-Z][a-z]+Col"
)
_GENERIC_PATH = re.compile(r"(?:file|path|dir|directory|folder)(?:_?(?:name|path))?\d?", re.IGNORECASE)
_SHORT_STRING = re.compile(r"""(['"])([^'"\n]{1,200})\1""")
_PATH_CALL = re.compile(r"(?:open|Path|listdir|walk|read_\w+)\(\Z")


def has_fixed_meaning(literal: str) -> bool:
    """Return whether the source text `literal` is a string, such as ':memory:', that means what it says."""
    return _FIXED_MEANING.fullmatch(literal) is not None


def is_placeholder(slot: Slot, code: str, file_text: str) -> bool:
    """Return whether `slot` of the snippet `code` is a string such as 'path/to/x' or 'YOUR_API_KEY'."""
    link = slot.links[0]
    if not slot.is_literal or link.type != "string" or "\n" in slot.text:
        return False
    content, start = slot.text.lstrip("rRbBuU").strip("'\""), link.node.start_byte
    if slot.kind is SlotKind.KEY:
        quoted = f"['\"]{re.escape(content)}['\"]"
        return bool(_PLACEHOLDER_KEY.fullmatch(content)) and not (
            re.search(quoted, file_text) or re.search(rf"[{{,]\s*{quoted} *:", code)
        )
    if content == "...":
        return link.parent is not None and link.parent.type == "assignment"
    if _GENERIC_PATH.fullmatch(content):
        return _PATH_CALL.search(code, max(start - 20, 0), start) is not None
    return _is_placeholder_text(content)


def contains_placeholder(slot: Slot) -> bool:
    """Return whether part of the literal `slot` is a placeholder, as in 'Bearer <your_token>'."""
    if slot.links[0].type == "string":
        return _EMBEDDED_PLACEHOLDER.search(slot.text) is not None
    contents = (match[2] for match in _SHORT_STRING.finditer(slot.text))
    return any(_EMBEDDED_PLACEHOLDER.search(text) or _is_placeholder_text(text) for text in contents)


def _is_placeholder_text(content: str) -> bool:
    if re.fullmatch(r"YOUR [A-Z ]+", content):
        return True
    is_sentence = " " in content and not content.startswith("<") and "/" not in content
    return not is_sentence and _PLACEHOLDER.search(content) is not None
