"""Sample data: constants that an answer defines only to demonstrate its code."""

import re
from collections.abc import Container, Sequence

from tree_sitter import Node

from ..text.words import get_name_stems
from .chains import RECEIVERS
from .scopes import Analysis, Occurrence
from .syntax import iter_ancestors


def parse_word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_NON_DATA_TYPES = {
    "lambda",
    "none",
    "true",
    "false",
    "ellipsis",
    "identifier",
    "attribute",
    "await",
    "assignment",
}
_MAIN_GUARD = re.compile(r"""if __name__ == ['"]__main__['"]:""")
_CONSTRUCTOR = re.compile(
    r"(?:[\w.]+\.)?(?:\w*DataFrame|Series|from_\w+|(?:as)?array|(?:\w+_)?matrix|\w*[tT]ensor|StringIO|BytesIO"
    r"|read_csv|\w*Dict)|dict|set"
)
_SETUP_CALL = re.compile(
    r"(?:[\w.]+\.)?(Flask|FastAPI|Dash|Tk|QApplication|ArgumentParser|Chrome|Firefox)"
    r"""\((?:|__name__|sys\.argv|\[\]|description=(['"]).*\2|__name__, .*|title=.*)\)"""
)
_DEMONSTRATION_WORDS = parse_word_set("my your some sample example test demo dummy toy foo bar")
# Words that name a value's type or its role as input, and not its meaning.
_GENERIC_WORDS = _DEMONSTRATION_WORDS | parse_word_set("""
    the an of to input original orig raw source src old first second given nested unsorted long big
    list lst li lis ls arr array dict dic dct dictionary set tuple tup seq sequence iterable
    collection matrix mat vector vec grid df dataframe frame serie series tensor
    data dataset value val item thing stuff element obj object var record row entry json xml html csv
    str string strng text txt sentence paragraph phrase line word content doc document number num int float
    file filename fname filepath path pathname name dir directory dirname dirpath folder url
""")
_GENERIC_WORD = re.compile(rf"a?(?:{'|'.join(sorted(_GENERIC_WORDS))}){{1,2}}")  # Also `mylist` and `alist`.
EXAMPLE_SUBJECTS = parse_word_set(
    "date time timestamp email fruit animal student people person employee user score price point"
)
_DEMONSTRATION_VALUE = re.compile(
    r"\b1, *2, *3\b|\b10, *20, *30\b|\b(?:foo|spam|hello|lorem|apple|banana|alice|bob|john|quick brown)\b"
    r"|\b(?:key|value|item)1\b|\Wa\W+\d*\W*b\W|\b(?:sns|seaborn)\.load_dataset\b",
    re.IGNORECASE,
)
_DEMONSTRATION_COMMENT = re.compile(r"#.*\b(?:sample|example|test data|dummy|your)\b", re.IGNORECASE)
_LOOKUP = re.compile(r"(?:\[|\.get\()[A-Za-z_]")
_INITIAL_VALUE = re.compile(r"""-?[01](?:\.0*)?|None|False|True|\[\]|\{\}|\(\)|b?(?:''|"")|\w+\(\)""")
_MEANINGFUL_STRING = re.compile(
    r"""[rR]['"].*[\\^$][dswbDSW(\[]|['"](?:.*%[A-Za-z]|/(?:etc|proc|dev|sys|var|usr)/|https?://[^/]+/\w)"""
    r"""|['"][^\w'"]+['"]"""  # A separator.
)


def find_sample_statement(
    analysis: Analysis,
    occurrences: Sequence[Occurrence],
    library_names: Container[str],
    inputs: Container[str],
) -> Node | None:
    """Return the statement `name = value` that sets a variable to constants which are then read, or None.

    It must run unconditionally and have its lines to itself. The value may use `library_names`, and a
    constructor such as `pd.DataFrame` may read `inputs`, which are sample data too.
    """
    first, *others = occurrences
    ancestors = [*iter_ancestors(first.link.parent)]
    if [node.type for node in ancestors[:2]] != ["assignment", "expression_statement"]:
        return None
    assignment, statement, *_ = ancestors
    value, text = assignment.children[-1], analysis.text
    is_in_main_guard = len(ancestors) == 5 and _MAIN_GUARD.match(text, ancestors[3].start_byte)
    if not (len(ancestors) == 3 or (is_in_main_guard and statement.end_byte < ancestors[2].end_byte)):
        return None
    line_prefix = text[statement.start_byte - statement.start_point.column : statement.start_byte]
    if line_prefix.strip() or _get_rest_of_line(text, statement).lstrip().startswith(";"):
        return None
    if not any(o.reads for o in others[:1]) or value.type in _NON_DATA_TYPES:
        return None
    if value.type == "call" and not (
        value.children[-1].named_child_count or get_setup_class(analysis, value)
    ):
        return None
    allowed_inputs = inputs if is_constructor_call(analysis, value) else ()
    for order in range(first.order - 1, -1, -1):  # The value is evaluated just before its target.
        o = analysis.occurrences[order]
        if o.start < statement.start_byte:
            break
        if o.name in RECEIVERS or not (o.name in library_names or o.name in allowed_inputs or o.is_inner):
            return None
    return statement


def is_constructor_call(analysis: Analysis, value: Node) -> bool:
    """Return whether `value` only wraps data in a container, as `pd.DataFrame(...)` does."""
    return value.type == "call" and _CONSTRUCTOR.fullmatch(analysis.get_source(value.children[0])) is not None


def get_setup_class(analysis: Analysis, value: Node) -> str | None:
    """Return `Flask` for `Flask(__name__)`: an object that a program has once."""
    match = _SETUP_CALL.fullmatch(analysis.get_source(value))
    return match[1] if match else None


def has_example_values(text: str) -> bool:
    return _DEMONSTRATION_VALUE.search(text) is not None


def get_assigned_value(statement: Node) -> Node:
    return statement.children[0].children[-1]


def is_initial_value(text: str) -> bool:
    """Return whether `text` is a value such as `0`, `[]` or `None`, from which a variable starts."""
    return _INITIAL_VALUE.fullmatch(text) is not None


def get_specific_words(name: str) -> set[str]:
    """Return the words of `name` that say what it means: `cache` for `my_cache_dict2`."""
    words = (word for word in get_name_stems(name) if len(word) > 2 and not word.isdigit())
    return {word for word in words if not _GENERIC_WORD.fullmatch(word)}


def is_demonstration(analysis: Analysis, name: str, statement: Node, new_name: str) -> bool:
    """Return whether `statement` is evidently an example for the user's `new_name`, and no real constant."""
    value, words = analysis.get_source(get_assigned_value(statement)), get_specific_words(name)
    if is_initial_value(value):
        return False
    if name == new_name or (words and words <= get_specific_words(new_name)):
        return True
    previous_line = analysis.text[: statement.start_byte].rstrip("\n").rpartition("\n")[2]
    comments = f"{previous_line}\n{_get_rest_of_line(analysis.text, statement)}"
    if _DEMONSTRATION_COMMENT.search(comments) or not _DEMONSTRATION_WORDS.isdisjoint(get_name_stems(name)):
        return True
    if (name.isupper() and len(name) > 1) or _MEANINGFUL_STRING.match(value):
        return False
    return words <= EXAMPLE_SUBJECTS or has_example_values(value)


def is_lookup_table(analysis: Analysis, statement: Node, occurrences: Sequence[Occurrence]) -> bool:
    """Return whether `statement` assigns a dictionary that is no evident example and only translates keys."""
    value = get_assigned_value(statement)
    if value.type != "dictionary" or has_example_values(analysis.get_source(value)):
        return False
    return all(_LOOKUP.match(analysis.text, o.end) for o in occurrences[1:])


def _get_rest_of_line(text: str, statement: Node) -> str:
    return text[statement.end_byte : text.find("\n", statement.end_byte)]
