"""The references to a name, each with the attributes that are read through it."""

import re
from collections import defaultdict
from typing import NamedTuple

from ..analysis.chains import get_target_role
from ..analysis.scopes import Analysis, Occurrence, Role
from ..analysis.strings import find_annotation_references
from ..analysis.syntax import iter_ancestors
from ..project.summary import CALL

_ATTRIBUTE = re.compile(r"\.(\w+)")


class Reference(NamedTuple):
    """A name and its attributes, as in `os.path.join`."""

    occurrence: Occurrence
    start: int
    attributes: tuple[str, ...]
    ends: tuple[int, ...]
    """The end offset of the name, then of each attribute that is read and not assigned."""
    is_called: bool = False
    is_quoted: bool = False
    """It is in a quoted annotation, so `occurrence` is only near it."""

    @property
    def use(self) -> str:
        """The first attribute, or `CALL` if the name itself is called, or an empty string."""
        return self.attributes[0] if self.attributes else CALL * self.is_called

    @property
    def is_annotation(self) -> bool:
        return self.is_quoted or any(node.type == "type" for node in iter_ancestors(self.occurrence.link))

    @property
    def is_decorator(self) -> bool:
        parent = self.occurrence.link.parent
        return not self.is_quoted and parent is not None and parent.type == "decorator"

    def get_qualified_name(self, target: str) -> str:
        """Return the dotted name that is read if the name means `target`, with a trailing dot."""
        return ".".join([target, *self.attributes[: len(self.ends) - 1], ""])


def read_reference(analysis: Analysis, occurrence: Occurrence) -> Reference:
    attributes, ends, link = [], [occurrence.end], occurrence.link
    while link.parent and link.parent.type == "attribute":
        link = link.parent
        attributes.append(analysis.get_source(link.node.children[-1]))
        ends.append(link.node.end_byte)
    if attributes and get_target_role(link) is not Role.READ:
        ends.pop()  # `sys.stdout = x` must go through `sys`, even if the file imports `stdout`.
    is_called = link.parent is not None and link.parent.type == "call"
    return Reference(occurrence, occurrence.start, tuple(attributes), tuple(ends), is_called)


class References:
    """The reads of a snippet's top-level and undefined names."""

    def __init__(self, snippet: Analysis) -> None:
        self._snippet = snippet
        self._quoted = defaultdict[str, list[Reference]](list)
        for string in find_annotation_references(snippet):
            attributes, ends = [], [string.span[1]]
            while match := _ATTRIBUTE.match(snippet.text, ends[-1]):
                attributes.append(match[1])
                ends.append(match.end())
            reference = Reference(string.read, string.span[0], tuple(attributes), tuple(ends), is_quoted=True)
            self._quoted[string.read.name].append(reference)

    def find(self, name: str, *, is_defined: bool) -> list[Reference]:
        """Return the reads of the snippet's own top-level `name`, or else of an undefined `name`."""
        snippet = self._snippet
        owner = snippet.module if is_defined else None
        reads = (o for o in snippet.by_name.get(name, ()) if o.role is Role.READ and o.owner is owner)
        quoted = (
            reference for reference in self._quoted.get(name, ()) if reference.occurrence.owner is owner
        )
        return [*(read_reference(snippet, occurrence) for occurrence in reads), *quoted]
