"""Attribute chains that act as variables: `self.x`, `args.x`, `self.config.x`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from tree_sitter import Node

from .scopes import Analysis, Occurrence, Role, Scope
from .syntax import Link

RECEIVERS = ("self", "cls")
_NAMESPACE_NAMES = ("args", "arguments", "opt", "opts", "options", "flags", "ns")
_SETTINGS_NAMES = {*_NAMESPACE_NAMES, "conf", "config", "cfg", "settings", "params", "hparams"}
_NAMESPACE_DECLARATION = re.compile(
    rf"({'|'.join(_NAMESPACE_NAMES)})\b(?! *= *[\[({{])|.*= *[\w.()]*parse_\w*args\("
)
_DECLARED_TYPE = re.compile(r"\w+ *[:=] *(\w+)")
_TARGET_LIST_TYPES = {
    *("pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern"),
    *("expression_list", "tuple", "list", "list_splat", "parenthesized_expression"),  # After `del` and `as`.
}
_ROLES_BY_PARENT_TYPE = {
    **dict.fromkeys(("assignment", "for_statement", "for_in_clause", "as_pattern_target"), Role.ASSIGN),
    "augmented_assignment": Role.UPDATE,
    "delete_statement": Role.DELETE,
}
_MAX_ATTRIBUTES = 2


def is_settings(name: str) -> bool:
    """Return whether a name or chain ends in a word such as `args` or `config`."""
    return name.rpartition("_")[2].rpartition(".")[2].lower() in _SETTINGS_NAMES


def iter_attribute_chains(analysis: Analysis, root: Occurrence) -> Iterator[Occurrence]:
    """Yield occurrences of `a.b` and `a.b.c`, where `root` is the `a` of `a.b.c`."""
    name, link = root.name, root.link
    for _ in range(_MAX_ATTRIBUTES):
        if not link.parent or link.parent.type != "attribute":
            return
        link = link.parent
        name = f"{name}.{analysis.get_source(link.node.children[-1])}"
        yield Occurrence(
            name,
            root.start,
            link.node.end_byte,
            get_target_role(link),
            root.scope,
            link,
            root.order,
            root.owner,
        )


def get_target_role(link: Link) -> Role:
    """Return whether the attribute or subscript at `link` is read, assigned, updated or deleted."""
    while link.parent and link.parent.type in _TARGET_LIST_TYPES:
        link = link.parent
    if not (parent := link.parent) or (role := _ROLES_BY_PARENT_TYPE.get(parent.type)) is None:
        return Role.READ
    return role if parent.node.child_by_field_name("left") in (None, link.node) else Role.READ


def get_enclosing_class(scope: Scope | None) -> Scope | None:
    while scope and scope.kind != "class":
        scope = scope.parent
    return scope


class Chains:
    """The attribute chains of one file, collected from uses, class bodies and argparse options."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._cache: dict[tuple[str, Scope | None], dict[str, list[Occurrence]]] = {}

    def find_by_root(self, binding: Occurrence) -> dict[str, list[Occurrence]]:
        """Return the occurrences, by name, of the chains that start at the variable of `binding`."""
        root = binding.name
        owner = get_enclosing_class(binding.scope) if root in RECEIVERS else binding.owner
        if (root, owner) not in self._cache:
            chains = defaultdict(list)
            for occurrence in sorted(self._find_occurrences(binding, owner), key=lambda o: o.order):
                chains[occurrence.name].append(occurrence)
            self._cache[root, owner] = {  # An attribute that is called and never assigned is a method.
                name: own
                for name, own in chains.items()
                if any(o.writes for o in own) or not any(o.is_called for o in own)
            }
        return self._cache[root, owner]

    def find_class_hierarchy(self, owner: Scope | None) -> tuple[list[Scope], bool]:
        """Return the class `owner` with its bases in this file, and whether it has other bases too."""
        classes, has_external_base = [owner] if owner else [], False
        for class_scope in classes:
            bases = class_scope.node.child_by_field_name("superclasses")
            for name in map(self._analysis.get_source, bases.named_children if bases else ()):
                if name not in self._classes:
                    has_external_base = has_external_base or name != "object"
                elif self._classes[name] not in classes:
                    classes.append(self._classes[name])
        return classes, has_external_base

    def _find_occurrences(self, binding: Occurrence, owner: Scope | None) -> Iterator[Occurrence]:
        root, text = binding.name, self._analysis.text
        same_name = self._analysis.by_name[root]
        if root in RECEIVERS:
            classes = self.find_class_hierarchy(owner)[0]
            uses = [o for o in same_name if get_enclosing_class(o.scope) in classes]
        else:
            uses = same_name if is_settings(root) else [o for o in same_name if o.owner is owner]
            declaration = text[binding.start : binding.end + 80].partition("\n")[0].partition(",")[0]
            declared_type = _DECLARED_TYPE.match(declaration)
            classes = self.find_class_hierarchy(
                self._classes.get(declared_type[1] if declared_type else root)
            )[0]
            if _NAMESPACE_DECLARATION.match(declaration) and text[binding.start - 1 : binding.start] != "*":
                yield from (replace(o, name=f"{root}.{o.name}") for o in self._command_line_options)
        for use in uses:
            yield from iter_attribute_chains(self._analysis, use)
        for class_scope in classes:
            yield from (
                replace(o, name=f"{root}.{o.name}", role=Role.ASSIGN) for o in self._fields[class_scope]
            )

    @cached_property
    def _fields(self) -> dict[Scope, list[Occurrence]]:
        """The attributes and properties that each class body declares."""
        fields = defaultdict(list)
        for o in self._analysis.occurrences:
            if o.scope.kind == "class" and o.role >= Role.ANNOTATE:
                definition = o.link.parent.parent if o.link.parent else None
                if o.role != Role.DEFINE or (definition and self._is_property(definition.node)):
                    fields[o.scope].append(o)
        return fields

    def _is_property(self, node: Node) -> bool:
        return node.type == "decorated_definition" and "property" in self._analysis.get_source(
            node.children[0]
        )

    @cached_property
    def _classes(self) -> dict[str, Scope]:
        return {self._analysis.get_source(scope.node.children[1]): scope for scope in self._analysis.classes}

    @cached_property
    def _command_line_options(self) -> list[Occurrence]:
        """The options that `add_argument` calls declare, under their attribute names."""
        options = []
        for o in self._analysis.occurrences:
            call = o.link.parent.parent if o.link.parent else None
            if call and self._analysis.text.startswith(".add_argument(", o.end):
                arguments = call.node.children[-1]
                text = self._analysis.get_source(arguments)
                for pattern in (r"dest *= *.(\w+)", r"['\"]--(\w[\w-]*)", r"^\(\s*['\"]-?(\w[\w-]*)"):
                    if (match := re.search(pattern, text)) and arguments.named_child_count:
                        flag = arguments.named_children[0]
                        link = Link(flag, Link(arguments, call))
                        name = match[1].replace("-", "_")
                        options.append(
                            Occurrence(name, *flag.byte_range, Role.ASSIGN, o.scope, link, o.order)
                        )
                        break
        return options
