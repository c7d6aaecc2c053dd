"""Find the names and literals whose files or contents some code deletes, overwrites or empties."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum
from itertools import pairwise

from ..text.validity import parse_ast
from .samples import is_initial_value


class Effect(Enum):
    DELETE = "delete"
    OVERWRITE = "overwrite"
    EMPTY = "empty"
    CONSUME = "use up"  # The variable is rebound until its value is gone.


_PATH_KEYWORD = re.compile(r"file|filename|fname|fp|f|name|path\w*|dst|dest\w*|target|out\w*|excel_writer")
_RECEIVER = -1
# A pattern for the called function's dotted name, its effect, and the index of the affected argument.
_CALLS = [
    (re.compile(rf"(?:.*\.)?(?:{pattern})"), effect, index)
    for pattern, effect, index in (
        (r"os\.(?:remove|unlink|rmdir)|rmtree|removedirs|send2trash|remove_tree", Effect.DELETE, 0),
        (r"(?<!\.)(?:remove|unlink|rmdir)", Effect.DELETE, 0),
        (r"os\.(?:renames?|replace)|shutil\.move|(?<!\.)(?:move|rename)", Effect.DELETE, 0),
        (r"os\.(?:renames?|replace)|shutil\.move|(?<!\.)(?:move|rename)", Effect.OVERWRITE, 1),
        (r"unlink|rmdir|drop_(?:all|collection|database)|delete_many", Effect.DELETE, _RECEIVER),
        (r"shutil\.copy2?|copyfile|copytree|urlretrieve|torch\.save|joblib\.dump", Effect.OVERWRITE, 1),
        (r"to_(?:csv|excel|json|parquet|pickle|feather|hdf|html|xml|sql|file)", Effect.OVERWRITE, 0),
        (r"(?<!torch\.)save(?:fig|txt|z\w*|mat|_\w+)?|imwrite|imsave|tofile", Effect.OVERWRITE, 0),
        (r"(?:Excel|Video)Writer|write_(?:image|html|csv|parquet)|os\.truncate", Effect.OVERWRITE, 0),
        (r"\w*FileHandler|basicConfig|xlsxwriter\.Workbook|canvas\.Canvas|PdfPages", Effect.OVERWRITE, 0),
        (r"(?:wavfile|sf|soundfile|tree)\.write|pdf\.output|export|write_\w+file", Effect.OVERWRITE, 0),
        (
            r"(?:requests|httpx|s?ftp|s3|client|redis)\.(?:delete|remove|rmd)|delete_(?:file|blob)",
            Effect.DELETE,
            0,
        ),
        (r"write_text|write_bytes", Effect.OVERWRITE, _RECEIVER),
        (r"clear|truncate|fill|flushdb|flushall|purge", Effect.EMPTY, _RECEIVER),
    )
]
_OPENING_FUNCTION = re.compile(r"open|\w*File|FileIO|Dataset|(?:open_)?memmap")
_WRITE_MODE = re.compile(r"[bt]?(?:[wa]|r[bt]?\+)[bt+]*(?:[:|]\w*)?")
_DESTRUCTIVE_COMMAND = re.compile(
    r"^\W*(?:sudo )?(?:rm|rmdir|del|rd|shred|mv)\b|\b(?:drop (?:table|database)|truncate |delete from)"
    r"|(?:^| )-delete\b|\bgit (?:clean|reset --hard)\b",
    re.IGNORECASE,
)
_DELETING_FUNCTION = re.compile(r"os\.(?:remove|unlink|rmdir)|(?:shutil\.)?rmtree|Path\.unlink")
_COMMAND_FUNCTION = re.compile(r"system|popen|Popen|run|call|check_call|check_output|execute\w*")
_REMOVING_METHODS = {"pop", "popleft", "popitem", "remove", "discard", "get_nowait"}
_SHRINKING_OPERATORS = (ast.Sub, ast.Div, ast.FloorDiv, ast.RShift, ast.BitAnd)
# These return the path that they are given, or the files that are already there.
_PATH_FUNCTION = re.compile(
    r"\w*Path|str|fspath|abspath|realpath|normpath|expanduser|resolve|absolute|list|sorted"
    r"|listdir|scandir|walk|iterdir|[ir]?glob"
)

type _Target = tuple[ast.expr, Effect]


def find_effects(code: str) -> dict[str, Effect]:
    """Return the effect of `code` on each name, chain and string, keyed by its `ast.unparse` text.

    A value is followed backwards through assignments, loops and the parameters of functions in `code`.
    """
    nodes = [*ast.walk(module)] if (module := parse_ast(code)) else []
    pending = [target for node in nodes for target in _find_targets(node)]
    if any(effect is Effect.DELETE for _, effect in pending):  # Relative paths are in the working directory.
        calls = (node for node in nodes if isinstance(node, ast.Call))
        pending += ((a, Effect.DELETE) for c in calls if ast.unparse(c.func) == "os.chdir" for a in c.args)
    pending.sort(key=lambda target: target[1] is not Effect.CONSUME)  # The first effect found is kept.
    sources = _find_value_sources(nodes) if pending else {}
    effects: dict[str, Effect] = {}
    while pending:
        node, effect = pending.pop()
        if isinstance(node, ast.Name | ast.Attribute | ast.Constant | ast.List):
            if (text := ast.unparse(node)) in effects:
                continue
            effects[text] = effect
            if effect is not Effect.CONSUME:
                pending += ((source, effect) for source in sources.get(text, ()))
        pending += ((part, effect) for part in _get_affected_parts(node, effect))
    return effects


def _find_targets(node: ast.AST) -> Iterator[_Target]:
    match node:
        case ast.Call():
            yield from _find_call_targets(node)
        case ast.Delete(targets):
            subscripts = (target for target in targets if isinstance(target, ast.Subscript))
            yield from ((target.value, Effect.EMPTY) for target in subscripts if _is_whole_slice(target))
        case ast.Assign([ast.Subscript(container) as target], value) if _is_whole_slice(target):
            if is_initial_value(ast.unparse(value)):
                yield container, Effect.EMPTY
        case ast.While(test, body) | ast.For(iter=test, body=body):
            yield from _find_drained_targets(test, body, is_while=isinstance(node, ast.While))
        case ast.ListComp(element, [ast.comprehension(iter=iterable, ifs=[])]):
            yield from _find_drained_targets(iterable, [ast.Expr(element)], is_while=False)


def _find_call_targets(call: ast.Call) -> Iterator[_Target]:
    function = call.func
    receiver = function.value if isinstance(function, ast.Attribute) else None
    name = function.attr if isinstance(function, ast.Attribute) else getattr(function, "id", "")
    dotted_name = f"{getattr(receiver, 'id', '')}.{name}" if receiver else name
    named_paths = [k.value for k in call.keywords if _PATH_KEYWORD.fullmatch(k.arg or "")]
    for pattern, effect, index in _CALLS:
        if pattern.fullmatch(dotted_name):
            if index != _RECEIVER:
                yield from ((path, effect) for path in call.args[index : index + 1] or named_paths)
            elif receiver:
                yield receiver, effect
    options = {keyword.arg: getattr(keyword.value, "value", None) for keyword in call.keywords}
    if _OPENING_FUNCTION.fullmatch(name):
        modes = [getattr(argument, "value", None) for argument in call.args[:2]]
        modes += [options.get("mode"), "w" if "n" in (options.get("flag"), *modes) else None]
        is_writing = [isinstance(mode, str) and bool(_WRITE_MODE.fullmatch(mode)) for mode in modes]
        if receiver and is_writing[0] and call.args:  # As in `path.open("w")`.
            yield receiver, Effect.OVERWRITE
        elif any(is_writing) or "O_TRUNC" in ast.unparse(call):
            paths = call.args[:1] or named_paths or filter(None, [receiver])
            yield from ((path, Effect.OVERWRITE) for path in paths)
    if name in ("input", "FileInput") and options.get("inplace"):
        yield from ((path, Effect.OVERWRITE) for path in call.args[:1] or named_paths)
    if receiver and name in ("delete", "drop") and not (call.args or call.keywords):
        yield receiver, Effect.DELETE
    if (
        receiver
        and name == "drop"
        and options.get("inplace")
        and f"({ast.unparse(receiver)}.index," in ast.unparse(call)
    ):
        yield receiver, Effect.EMPTY
    is_move = name in ("rename", "replace") and len(call.args) == 1 and not call.keywords
    if receiver and is_move and not isinstance(call.args[0], ast.Dict):  # pandas takes a dictionary.
        yield from ((receiver, Effect.DELETE), (call.args[0], Effect.OVERWRITE))
    if call.args and _COMMAND_FUNCTION.fullmatch(name):
        yield from _find_command_targets(call)
    if name == "map" and call.args and _DELETING_FUNCTION.fullmatch(ast.unparse(call.args[0])):
        yield from ((paths, Effect.DELETE) for paths in call.args[1:])
    if name in ("delete_object", "delete_objects", "delete_bucket"):
        yield from ((keyword.value, Effect.DELETE) for keyword in call.keywords)


def _find_command_targets(call: ast.Call) -> Iterator[_Target]:
    """Yield what a shell command or an SQL statement deletes, or redirects its output to."""
    command = call.args[0]
    strings = [n.value for n in ast.walk(command) if isinstance(n, ast.Constant) and isinstance(n.value, str)]
    if any(map(_DESTRUCTIVE_COMMAND.search, [*strings, " ".join(strings)])):
        directories = (keyword.value for keyword in call.keywords if keyword.arg == "cwd")
        yield from ((target, Effect.DELETE) for target in (command, *directories))
    match command:
        case ast.BinOp(left, ast.Add(), path) if ast.unparse(left).endswith((">'", "> '")):
            yield path, Effect.OVERWRITE
        case ast.JoinedStr(parts):
            for text, field in pairwise(parts):
                is_redirected = isinstance(text, ast.Constant) and str(text.value).rstrip().endswith(" >")
                if is_redirected and isinstance(field, ast.FormattedValue):
                    yield field.value, Effect.OVERWRITE


def _find_drained_targets(header: ast.expr, body: list[ast.stmt], *, is_while: bool) -> Iterator[_Target]:
    """Yield what a loop's header reads and its body shrinks on every iteration."""
    tested = {ast.unparse(node) for node in ast.walk(header) if isinstance(node, ast.Name | ast.Attribute)}
    if isinstance(header, ast.Compare) and isinstance(header.ops[0], ast.In):
        return  # `while x in items: items.remove(x)` removes one value.
    is_endless = is_while and isinstance(header, ast.Constant)
    unconditional = (statement for statement in body if not isinstance(statement, ast.If))
    for node in (node for statement in unconditional for node in ast.walk(statement)):
        match node:
            case ast.Call(ast.Attribute(target, method)) if method in _REMOVING_METHODS:
                effect = Effect.EMPTY
            case ast.Call(ast.Attribute(target, "get"), [], []) if not is_endless:  # A queue.
                effect = Effect.EMPTY
            case ast.Call(ast.Attribute(attr="heappop") | ast.Name("heappop"), [target]):
                effect = Effect.EMPTY
            case ast.Delete([ast.Subscript(target)]):
                effect = Effect.EMPTY
            case ast.AugAssign(target, operator) if is_while and isinstance(operator, _SHRINKING_OPERATORS):
                effect = Effect.CONSUME
            case ast.Assign([target], ast.Subscript() | ast.BinOp()) if is_while:
                effect = Effect.CONSUME
            case ast.Assign([ast.Tuple(targets)]) if is_while and tested & {*map(ast.unparse, targets)}:
                yield from ((target, Effect.CONSUME) for target in targets)
                continue
            case _:
                continue
        if ast.unparse(target) in tested or (is_endless and effect is Effect.EMPTY):
            yield target, effect


def _find_value_sources(nodes: list[ast.AST]) -> dict[str, list[ast.expr]]:
    """Return the expressions that each name takes its value from."""
    sources = defaultdict[str, list[ast.expr]](list)
    parameters = {n.name: [a.arg for a in n.args.args] for n in nodes if isinstance(n, ast.FunctionDef)}
    for node in nodes:
        match node:
            case (
                ast.Assign([target], value)
                | ast.AnnAssign(target, value=ast.expr() as value)
                | ast.NamedExpr(target, value)
                | ast.For(target, value)
                | ast.comprehension(target, value)
            ):
                for name in (part for part in ast.walk(target) if isinstance(part, ast.Name)):
                    sources[name.id] += [value] * isinstance(name.ctx, ast.Store)
            case ast.Call(ast.Name(function), arguments, keywords) if function in parameters:
                named = [(keyword.arg or "", keyword.value) for keyword in keywords]
                for parameter, argument in (*zip(parameters[function], arguments, strict=False), *named):
                    sources[parameter].append(argument)
    return sources


def _get_affected_parts(node: ast.expr, effect: Effect) -> list[ast.expr]:
    """Return the operands of `node` that suffer `effect` when its value does."""
    match effect, node:
        case Effect.DELETE, ast.Call(function, arguments, keywords):
            receivers = [function.value] if isinstance(function, ast.Attribute) else []
            return [*receivers, *arguments, *(keyword.value for keyword in keywords)]
        case Effect.DELETE, ast.ListComp(element) | ast.GeneratorExp(element):
            return [element]
        case Effect.DELETE, _:
            return [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        case Effect.EMPTY, ast.Attribute(value, "queue") | ast.Call(ast.Attribute(value, "values" | "items")):
            return [value]
        # A path with a new suffix or a new last component names another file.
        case Effect.OVERWRITE, ast.Call(ast.Attribute(attr="join"), [*_, last]) | ast.BinOp(
            _, ast.Div(), last
        ):
            return [last]
        case Effect.OVERWRITE, ast.Call(ast.Attribute(receiver, name), args) if _PATH_FUNCTION.fullmatch(
            name
        ):
            return [receiver, *args[:1]]
        case Effect.OVERWRITE, ast.Call(ast.Name(name), [*_, last]) if _PATH_FUNCTION.fullmatch(name):
            return [last]
        case Effect.OVERWRITE, ast.JoinedStr([ast.FormattedValue(value)]):
            return [value]
    return []


def _is_whole_slice(node: ast.expr) -> bool:
    return ast.unparse(node).endswith("[:]")
