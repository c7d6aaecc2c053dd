"""Detect text that parses as Python but is words, a path, settings, a secret or another language."""

import ast
import builtins
import re

from ..errors import NotPythonError
from ..placement.site import Site
from ..text.lexing import LogicalLine, contains_name, mask_literals, split_logical_lines, starts_with_clause
from ..text.validity import parse_ast
from . import secrets
from .bindings import find_bound_names

_FOREIGN_CALL = re.compile(
    r"^(?:[\w.]+ *= *)?(console(?=\.(?:log|error|warn)\()"
    r"|document(?=\.(?:getElement|querySelector|createElement))"
    r"|System(?=\.(?:out|err)\.print)|Console(?=\.Write)|fmt(?=\.[PS]\w*rint)|JSON(?=\.(?:parse|stringify)\()"
    r"|Math(?=\.[a-z]+\()|Object(?=\.(?:keys|values|entries|assign)\()|module(?=\.exports\b)"
    r"|install(?=\.packages\()|(?:printf|println|library|require|alert|var_dump|setTimeout)(?=\())"
)
_FOREIGN_WORD = re.compile(r"(?<![\w.])(true|false|null|nil|undefined|this(?=\.))\b(?! *=[^=])")
_FOREIGN_MEMBER = re.compile(
    r"\.(?:length\b(?!\()|(?:push|forEach|toString|toUpperCase|toLowerCase|indexOf)\()"
)
_FOREIGN_LINE = re.compile(r"[\w.]+ <- |import (?:java|javax|android|org|com)\.[\w.]+;|(?:std\.)?cout *<<")
_FOREIGN_PREAMBLE = re.compile(r'^#(?:include *[<"]|!.*\b(?:ba|z)?sh$)', re.MULTILINE)

_DOMAINS_AND_EXTENSIONS = (
    "com|org|net|io|dev|edu|gov|co|uk|de|ai|local|py|txt|md|csv|json|ya?ml|toml|ini|cfg|pdf|png|jpe?g|gif|svg|"
    "html?|js|ts|css|zip|gz|exe|sh|docx?|xlsx?|ipynb|log|mp[34]"
)
_ADDRESS_OR_WORD = re.compile(
    rf"(?!self\.|cls\.)[\w.@/+-]+\.(?:{_DOMAINS_AND_EXTENSIONS})(?:/[\w./-]*)?|www\.[\w./-]+"
    r"|[\w.~]+(?:[/@-][\w.]+)+|[A-Z][a-z]+(?:\.\w+)?"
)
_SHELL_COMMAND = re.compile(
    r"[\w.] --?[A-Za-z]|^\w+ [/~.][\w/]|^(?:ls|cat|ps|env|history|dmesg|pwd|df|du) *[|>]"
)
_REQUIREMENT = re.compile(r"[\w.-]+(?:\[[\w,]+\])?(?:[=<>!]=\d[\d.]*,?)+")
_PASSWORD = re.compile(r"(?=.*[A-Z])(?=.*[a-z]\d|.*\d[a-z])[A-Za-z\d]+(?:[&*%^+|@][A-Za-z\d]+)+")
_ENVIRONMENT_VARIABLE = re.compile(r"[A-Z][A-Z\d_]*=(?![(\[{])[^\s(\[]+")
_CREDENTIAL = re.compile(r"\w*(?:password|passwd|pwd|secret|token)=[A-Za-z]+\d\w*")
_TYPE_NAME = re.compile(
    r"_*[A-Z]\w*|\w+_t(?:ype)?|c_\w+|date|time|datetime|timedelta|deque|ndarray|defaultdict"
)
_QUOTED_TYPE = re.compile(
    r"str|int|float|bool|bytes|list|dict|set|tuple|[\w.]+(?:\[.+\]| ?\| ?[\w.\[\], |]+)|\w*[a-z][A-Z.][\w.]+"
)

_EFFECT_NODES = (ast.Call, ast.Await, ast.Yield, ast.YieldFrom, ast.NamedExpr, ast.Lambda, ast.comprehension)
_CODE_LIKE_NODES = (ast.Subscript, ast.Attribute, ast.BinOp, ast.JoinedStr)
_COMPARISONS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq)


def validate_python(code: str, site: Site | None) -> None:
    """Raise NotPythonError if `code` is valid only by accident."""
    lines = split_logical_lines(mask_literals(code))
    if not lines:
        raise NotPythonError("The copied text contains no Python code.")
    if _is_other_language(code, lines, site):
        raise NotPythonError("The copied text is in another language, not Python.")
    module = None if any(line.opens_block for line in lines) else parse_ast(code)
    if module is None or starts_with_clause(code) or not all(map(_is_value_or_assignment, module.body)):
        return
    masked = " ".join(line.code for line in lines)
    is_literal = all(isinstance(statement, ast.Expr) for statement in module.body) and not masked.strip('" ')
    if secrets.has_known_token(code) or secrets.has_random_word(code if is_literal else masked):
        raise NotPythonError("The copied text looks like a password or a key.")
    if all(_ENVIRONMENT_VARIABLE.fullmatch(line.code) for line in lines) and not _are_python_constants(
        module, site
    ):
        raise NotPythonError("The copied text is environment settings, not Python.")
    if re.fullmatch(r"\[+[\w.]+\]+", lines[0].code) and len(lines) > 1:
        raise NotPythonError("The copied text is a settings file, not Python.")
    if any(map(_is_yaml_entry, module.body)) or any(_CREDENTIAL.fullmatch(line.code) for line in lines):
        raise NotPythonError("The copied text is settings, not Python.")
    rows, inline = code.split("\n"), bool(site and site.inline)
    if not any(_is_plausible_statement(statement, rows, inline) for statement in module.body):
        raise NotPythonError("The copied text is words or data, not Python code.")


def is_declaration(row: str) -> bool:
    """Return whether `row` annotates a variable, unlike an output label such as `Result: 3`."""
    match parse_ast(row):
        case ast.Module([ast.AnnAssign(annotation=annotation, value=value)]):
            is_quoted_type = isinstance(annotation, ast.Constant) and _QUOTED_TYPE.fullmatch(
                str(annotation.value)
            )
            return value is not None or bool(is_quoted_type) or _is_type(annotation, is_heading=True)
    return False


def _is_other_language(code: str, lines: list[LogicalLine], site: Site | None) -> bool:
    """Look for names typical of other languages. Without a semicolon, ignore those that are defined."""
    names = set()
    for line in lines:
        call = _FOREIGN_CALL.match(line.code)
        if _FOREIGN_LINE.match(line.code) or (
            line.code.endswith(";")
            and (call or _FOREIGN_MEMBER.search(line.code) or _FOREIGN_WORD.search(line.code))
        ):
            return True
        is_json = line.code[0] in "[{" and line.code[-1] in "]}" and not (site and site.inline)
        if not line.indent and (match := _FOREIGN_WORD.search(line.code) if is_json else call):
            names.add(match[1])
    undefined = {name for name in names if not (site and contains_name(site.source, name))}
    return bool(_FOREIGN_PREAMBLE.match(code) or (undefined and undefined - find_bound_names(code)))


def _is_value_or_assignment(statement: ast.stmt) -> bool:
    """Return whether `statement` is an expression or assignment without calls. Others are unambiguous."""
    if not isinstance(statement, ast.Expr | ast.Assign | ast.AnnAssign):
        return False
    return not any(isinstance(node, _EFFECT_NODES) for node in ast.walk(statement))


def _are_python_constants(module: ast.Module, site: Site | None) -> bool:
    """Accept `LIMIT=3`. Reject `HOST=localhost` and `PASSWORD="x"`, which are environment variables."""
    for statement in module.body:
        if not isinstance(statement, ast.Assign):
            continue
        target, value = statement.targets[0], statement.value
        if isinstance(target, ast.Name) and secrets.SECRET_NAME.search(target.id):
            return False
        names = [node.id for node in ast.walk(value) if isinstance(node, ast.Name)]
        if any(
            not name.isupper() and name[0] != "_" and not (site and name in site.source) for name in names
        ):
            return False
    return True


def _is_plausible_statement(statement: ast.stmt, rows: list[str], inline: bool) -> bool:
    if isinstance(statement, ast.AnnAssign) and statement.value is None:
        is_heading = (
            isinstance(statement.target, ast.Name)
            and statement.target.id[:2].istitle()
            and len(statement.target.id) > 1
        )
        return _is_type(statement.annotation, is_heading)
    if not isinstance(statement, ast.Expr):
        return True
    text, value = rows[statement.lineno - 1].strip(), statement.value
    if text.lstrip("r").startswith(('"""', "'''")):
        return True
    if (
        _SHELL_COMMAND.search(mask_literals(text))
        or _REQUIREMENT.fullmatch(text)
        or _PASSWORD.fullmatch(text)
    ):
        return False
    if _ADDRESS_OR_WORD.fullmatch(text) and not (inline and re.fullmatch(r"\w+[-/]\w+|\w+", text)):
        return False
    nodes = list(ast.walk(value))
    if not any(isinstance(node, ast.Name) for node in nodes):
        is_slice = isinstance(value, ast.Subscript) and isinstance(value.slice, ast.Slice)
        return is_slice or (inline and (not text[0].isdigit() or isinstance(value, ast.BinOp)))
    if isinstance(value, ast.Name):
        return inline and not re.search(r"[A-Za-z]\d{2}", text)
    is_container = isinstance(value, ast.List | ast.Dict | ast.Set)
    return inline or is_container or any(isinstance(node, _CODE_LIKE_NODES + _COMPARISONS) for node in nodes)


def _is_yaml_entry(statement: ast.stmt) -> bool:
    annotation = statement.annotation if isinstance(statement, ast.AnnAssign) else None
    if isinstance(annotation, ast.Name):
        return annotation.id in ("true", "false")
    return isinstance(annotation, ast.Constant) and isinstance(annotation.value, int | float)


def _is_type(annotation: ast.expr, is_heading: bool) -> bool:
    """Accept the annotation in `size: int`. Reject those in `color: red` and `Subject: Lunch`."""
    match annotation:
        case ast.Name(name):
            is_builtin = isinstance(getattr(builtins, name, None), type)
            return is_builtin or name.startswith("_") or (not is_heading and bool(_TYPE_NAME.fullmatch(name)))
        case ast.Attribute(attr=name):
            return not re.fullmatch(_DOMAINS_AND_EXTENSIONS, name)
        case ast.Constant(str(name)):
            return not is_heading and bool(re.fullmatch(r"(?:\w+\.)*_*[A-Z][\w\[\], .|]*|.*[\[|].*", name))
    return isinstance(annotation, ast.Subscript) or isinstance(getattr(annotation, "op", None), ast.BitOr)
