"""Evidence in the user's file that a risky wiring is intended."""

import re

from ..analysis.context import Origin, Symbol, get_scope_name
from ..analysis.effects import Effect
from ..analysis.samples import (
    get_assigned_value,
    get_setup_class,
    get_specific_words,
    parse_word_set,
)
from ..analysis.scopes import Occurrence, Role
from ..analysis.snippet import Snippet, Variable
from ..analysis.syntax import iter_ancestors
from ..text.words import get_name_stems, split_words
from .safety import validate_rename

_OUTPUT_WORDS = parse_word_set("out output outfile outpath dest destination dst target save export")
_INPUT_WORDS = parse_word_set("in input infile source src original template")
_IMAGE_WORDS = parse_word_set("chart plot figure fig image img picture png jpg")
# Unlike other images, figures are rarely an input.
_FIGURE_PATH = re.compile(r"(?:\w+_)?(?:chart|plot|fig|figure)_(?:path|file|file_?name|png)")
_SYNONYMS = dict.fromkeys(("tmp", "temporary", "scratch"), "temp") | dict.fromkeys(_OUTPUT_WORDS, "output")
_FUNCTION_VERBS = {
    Effect.OVERWRITE: parse_word_set("save write export dump store"),
    Effect.DELETE: parse_word_set("delete remove purge cleanup wipe"),
    Effect.EMPTY: parse_word_set("clear reset empty drain flush"),
}
_IMAGE_WRITER = re.compile(r"savefig|imwrite|imsave|\.save\(|\.(?:png|jpe?g|svg)\b")
_SINGLETON_CLASSES = parse_word_set("Tk QApplication")
_NEW_BUFFER = re.compile(r" *= *(?:\w+\.)?(?:BytesIO|StringIO)\(\)")
_BUILT_PATH = re.compile(r" *= *(?:os\.path\.join\(|[\w.]+ / ).*")
# Calls that neither read nor write the file at a path.
_HARMLESS_FUNCTION = re.compile(
    r"print|format|debug|info|warning|error|echo|str|\w*Path|mkdir|makedirs|exists|is_?(?:file|dir)"
    r"|(?:dir|base)name|splitext|abspath|expanduser|resolve|(?:starts|ends)with"
)


def is_evident_target(snippet: Snippet, variable: Variable, effect: Effect, new_text: str) -> bool:
    """Return whether the code shows that `effect` on `variable` is meant for `new_text`."""
    symbol = snippet.context.find_symbol(new_text)
    if effect is Effect.CONSUME:
        return not (symbol and snippet.flow.would_overwrite(symbol))
    # A placeholder's text says nothing about the user's object.
    words = set() if variable.is_literal else _get_meaningful_words(variable.name)
    new_words = _get_meaningful_words(new_text)
    is_named_alike = bool(words) and words <= new_words
    is_announced = symbol is not None and _is_purpose_of_function(snippet, effect, symbol, new_words)
    if effect is Effect.EMPTY:
        return is_named_alike or is_announced
    if _INPUT_WORDS.intersection(split_words(new_text)):
        return False
    if effect is Effect.DELETE:
        if variable.is_literal:
            return False
        if words <= new_words and _is_existence_guard(snippet, new_text):
            return True
        is_disposable = words <= new_words and bool(new_words & {"temp", *_FUNCTION_VERBS[effect]})
        is_needed = symbol is not None and snippet.flow.find_next_read(symbol) is not None
        return not is_needed and (is_named_alike or is_announced or is_disposable)

    binding = symbol.binding if symbol else None
    if binding and _NEW_BUFFER.match(snippet.file.text, binding.end):
        return True
    if symbol and any(o.reads and _is_file_access(snippet, o) for o in symbol.occurrences):
        return False
    # A path that the function has just built, and does not use, can only be for the pasted code.
    is_local = binding is not None and symbol is not None and binding in symbol.before[-2:]
    is_built = (
        binding and is_local and not variable.is_literal and _BUILT_PATH.match(snippet.file.text, binding.end)
    )
    is_other_format = _IMAGE_WORDS & new_words and not _IMAGE_WRITER.search(snippet.code)
    is_compatible = words <= new_words | {"result", "output", "local"} and not is_other_format
    is_saved_figure = all(
        snippet.code.endswith("savefig(", 0, o.start) for o in variable.occurrences if o.reads
    )
    is_figure = is_saved_figure and _FIGURE_PATH.fullmatch("_".join(split_words(new_text))) is not None
    is_output = "output" in new_words or bool(is_built)
    return is_named_alike or is_announced or is_figure or (is_compatible and is_output)


def find_existing_setup(snippet: Snippet, variable: Variable) -> str | None:
    """Return the user's name for the object that `variable` creates again, as in `app = Flask(__name__)`."""
    class_name = variable.sample and get_setup_class(snippet.analysis, get_assigned_value(variable.sample))
    if not class_name:
        return None
    creation = re.compile(rf" *= *(?:[\w.]+\.)?{class_name}\(")
    names = [
        symbol.name
        for symbol in snippet.context.visible_symbols
        if symbol.binding and creation.match(snippet.file.text, symbol.binding.end)
        if snippet.flow.has_value(symbol) and not validate_rename(snippet, variable, symbol.name)
    ]
    if variable.name in names:
        return variable.name
    return names[0] if len(names) == 1 and class_name in _SINGLETON_CLASSES else None


def _get_meaningful_words(text: str) -> set[str]:
    return {_SYNONYMS.get(word, word) for word in get_specific_words("_".join(split_words(text)))} - {"self"}


def _is_purpose_of_function(snippet: Snippet, effect: Effect, symbol: Symbol, words: set[str]) -> bool:
    """Return whether the enclosing function's name announces the effect, as `clear_cache(cache)` does."""
    stems = set(get_name_stems(get_scope_name(snippet.file, snippet.scope)))
    is_parameter = symbol.binding is not None and symbol.binding.role == Role.PARAMETER
    is_unused = not any(o.reads for o in symbol.after) and (is_parameter or symbol.origin == Origin.CHAIN)
    return is_unused and bool(_FUNCTION_VERBS[effect] & stems) and words <= stems


def _is_existence_guard(snippet: Snippet, path: str) -> bool:
    """Return whether the paste is the whole body of `if os.path.exists(path):` or the like."""
    statements, test = snippet.context.enclosing_statements, r"(?:exists|is_?dir|is_?file)"
    if not statements or statements[0].type != "if_statement":
        return False
    _, condition, *_, body = statements[0].children
    pattern = rf"[\w.]*{test}\({re.escape(path)}\)|{re.escape(path)}\.{test}\(\)"
    is_whole_body = body.type == "block" and body.named_child_count == 1
    return is_whole_body and re.fullmatch(pattern, snippet.file.get_source(condition)) is not None


def _is_file_access(snippet: Snippet, occurrence: Occurrence) -> bool:
    """Return whether the file passes the path at `occurrence` to a call that may read or write it."""
    for node in iter_ancestors(occurrence.link):
        if node.type == "call":
            function = snippet.file.get_source(node.children[0]).rpartition(".")[2]
            if not _HARMLESS_FUNCTION.fullmatch(function):
                return True
        elif node.type in ("string", "block", "raise_statement"):
            break
    return False
