"""Set-up code: statements that change how later imports behave, such as `sys.path.insert(...)`."""

import builtins
import re
from collections.abc import Iterator
from functools import cached_property

from tree_sitter import Node

from ..analysis.import_statements import Import, parse_imports
from ..analysis.scopes import Analysis, Role, get_import_statement
from ..analysis.syntax import iter_ancestors
from ..project.summary import find_setup_code
from ..text.lexing import mask_literals
from .guards import is_early_exit
from .namespace import Namespace

_MONKEY_PATCH = re.compile(r"\b(?:patch_all|monkey_patch)\(")
_CALL_STATEMENT = re.compile(r"(?:[\w.]+ *= *)?(\w+)(?:\.(\w+))?[\w.]*\(")
_ATTRIBUTE_ASSIGNMENT = re.compile(r"(\w+)\.[\w.]+(?:\[[^=\n]*\])? *=(?!=)")
_SETUP_FUNCTION_NAME = re.compile(r"(?:load|set|init|config|add|fix)\w*_(?:env|environ\w*|sys_path|paths?)\(")


class SetupCode:
    """The set-up code of the file and of the snippet. Only monkey patching affects the standard library."""

    def __init__(self, namespace: Namespace, snippet: Analysis) -> None:
        self._namespace = namespace
        self._snippet = snippet

    def find_top_level_end(self, *, is_standard: bool) -> int:
        """Return the end of the last top-level set-up statement above the cursor, or 0."""
        file = self._namespace.file
        statements = [] if is_standard and "patch" not in file.text else self._statements_above[::-1]
        return next((node.end_byte for node in statements if self._is_setup(file, node, is_standard)), 0)

    def is_before(self, offset: int, *, is_standard: bool) -> bool:
        """Return whether the snippet above `offset`, or a block around the cursor, has set-up code."""
        if is_standard:
            return _MONKEY_PATCH.search(self._snippet.text, 0, offset) is not None
        return self._first_setup_end <= offset

    def follows_call(self, offset: int) -> bool:
        """Return whether the snippet calls a function for its side effects above `offset`."""
        return self._first_call_end <= offset

    @cached_property
    def may_run_later(self) -> bool:
        """Whether the file has set-up code other than in top-level statements above the cursor."""
        spans = [range(*node.byte_range) for node in self._statements_above]
        offsets = find_setup_code(self._namespace.site.masked)
        return any(all(offset not in span for span in spans) for offset in offsets)

    @cached_property
    def _statements_above(self) -> list[Node]:
        nodes, offset = self._namespace.file.module.node.children, self._namespace.site.offset
        return [node for node in nodes if node.end_byte <= offset and not node.type.endswith("_definition")]

    @cached_property
    def _first_setup_end(self) -> int:
        """A snippet offset: 0 if set-up code precedes the cursor, and past the end if there is none."""
        file, cursor, snippet = self._namespace.file, self._namespace.cursor, self._snippet
        blocks = (node for node in iter_ancestors(cursor.link) if node.type == "block")
        if any(
            self._is_setup(file, n) for block in blocks for n in block.children if n.end_byte <= cursor.start
        ):
            return 0
        ends = (node.end_byte for node in snippet.module.node.children if self._is_setup(snippet, node))
        return next(ends, len(snippet.text) + 1)

    @cached_property
    def _first_call_end(self) -> int:
        """The end of the first top-level call statement of a plain name or of the project's own code."""
        snippet = self._snippet
        for node in snippet.module.node.children:
            if node.type == "expression_statement" and node.children[0].type == "call":
                name, _, attribute = snippet.get_source(node.children[0].children[0]).partition(".")
                if self._is_from_project(name) if attribute else not hasattr(builtins, name):
                    return node.end_byte
        return len(snippet.text) + 1

    @cached_property
    def _masked_snippet(self) -> str:
        return mask_literals(self._snippet.text)

    def _is_setup(self, analysis: Analysis, statement: Node, is_standard: bool = False) -> bool:
        """`statement` is in the snippet, or in the file above the cursor."""
        if statement.type.endswith("_definition"):
            return False
        masked = self._masked_snippet if analysis is self._snippet else self._namespace.site.masked
        code, project = masked[statement.start_byte : statement.end_byte], self._namespace.project
        if is_standard:
            return _MONKEY_PATCH.search(code) is not None
        if find_setup_code(code) or _SETUP_FUNCTION_NAME.match(code) or is_early_exit(analysis, statement):
            return True
        if (assignment := _ATTRIBUTE_ASSIGNMENT.match(code)) and self._is_from_project(assignment[1]):
            return True
        if call := _CALL_STATEMENT.match(code):
            return self._is_setup_function(call[1], call[2])
        imports = (item for item in parse_imports(code) if not item.is_standard)
        return project is not None and any(map(project.runs_setup_code, imports))

    def _is_setup_function(self, name: str, attribute: str | None) -> bool:
        for analysis in (self._snippet, self._namespace.file) if not attribute else ():
            definitions = (o.link.parent for o in analysis.by_name.get(name, ()) if o.role is Role.DEFINE)
            if any(
                find_setup_code(mask_literals(analysis.get_source(link.node))) for link in definitions if link
            ):
                return True
        project = self._namespace.project
        return project is not None and any(
            project.runs_setup_code(item, attribute or item.name) for item in self._iter_imports(name)
        )

    def _is_from_project(self, name: str) -> bool:
        return any(map(self._namespace.is_first_party, self._iter_imports(name)))

    def _iter_imports(self, name: str) -> Iterator[Import]:
        """Yield the imports of `name` in the snippet and the file, other than from the standard library."""
        for analysis in (self._snippet, self._namespace.file):
            for binding in (o for o in analysis.by_name.get(name, ()) if o.role is Role.IMPORT):
                imports = parse_imports(analysis.get_source(get_import_statement(binding)))
                yield from (item for item in imports if item.bound == name and not item.is_standard)
