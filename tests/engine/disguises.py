"""Transformations that copying applies to code. Cleaning must invert each one exactly."""

import ast
import io
import itertools
import tokenize


def _split_lines(code):
    return code.removesuffix("\n").split("\n")


def _tokenize(code):
    return list(tokenize.generate_tokens(io.StringIO(code).readline))


def _add_prompts(code, first, continuation, output):
    starts = {
        min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
        for statement in ast.parse(code).body
    }
    lines = [
        (first if number in starts | {1} else continuation) + line
        for number, line in enumerate(_split_lines(code), 1)
    ]
    return "\n".join([*lines, output])


def _map_code(code, transform):
    """Apply `transform` to everything but strings and comments."""
    offsets = [0, *itertools.accumulate(len(line) + 1 for line in _split_lines(code))]
    parts, position, depth = [], 0, 0
    for token in _tokenize(code):
        kind = tokenize.tok_name[token.type]
        if kind in ("STRING", "COMMENT", "FSTRING_START") and not depth:
            start = offsets[token.start[0] - 1] + token.start[1]
            parts.append(transform(code[position:start]))
            position = start
        depth += (kind == "FSTRING_START") - (kind == "FSTRING_END")
        if kind in ("STRING", "COMMENT", "FSTRING_END") and not depth:
            end = offsets[token.end[0] - 1] + token.end[1]
            parts.append(code[position:end])
            position = end
    return "".join([*parts, transform(code[position:])])


def indent_code(code):
    return "        " + _map_code(code, lambda text: text.replace("\n", "\n        ")).rstrip(" ")


SPELLINGS = {
    "plain": lambda code: code,
    "indented": indent_code,
    "first line unindented": lambda code: indent_code(code).lstrip(),
    "no-break spaces": lambda code: _map_code(code, lambda text: text.replace(" ", "\xa0")),
    "zero-width spaces": lambda code: _map_code(code, lambda text: text.replace("(", "(\u200b")),
    "dashes": lambda code: _map_code(code, lambda text: text.replace("-", "\u2013")),
    "entities": lambda code: _map_code(code, lambda text: text.replace("<", "&lt;").replace(">", "&gt;")),
    "interpreter": lambda code: _add_prompts(code, ">>> ", "... ", "{'it': 'is output'}\n"),
    "ipython": lambda code: _add_prompts(code, "In [7]: ", "   ...: ", "Out[7]:\n   a  b\n0  1  2\n"),
    "notebook": lambda code: "%matplotlib inline\n!pip install rich\n" + code,
    "prose": lambda code: f"You could try this:\n\n{code}\nThat's what I would do.\n",
}
MARGINS = {
    "none": lambda text: text,
    "numbers": lambda text: "".join(f"{n:3}  {line}\n" for n, line in enumerate(_split_lines(text), 97)),
    "glued numbers": lambda text: "".join(f"{n}{line}\n" for n, line in enumerate(_split_lines(text), 1)),
    "diff": lambda text: "".join(f"+{line}\n" for line in _split_lines(text)),
    "quotation": lambda text: "".join(f"> {line}\n" for line in _split_lines(text)),
}
WRAPPERS = {
    "none": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "fence": lambda text: f"Here's how:\n\n````python\n{text}````\n\nIt's that simple.",
}

_FRAGMENTS = [
    *"()[]{}'\"\\#:;,=+-%!?`> \t\n\r\f\0\xa0\u201c\u2019\ufeff\u2028\ud800\U0001f600\u00b2",
    *('"""', "```", ">>> ", "... ", "In [1]: ", "Out[1]:", "print ", "import ", "1 ", "&lt;", "f'", "\n    "),
]


def corrupt_text(text, rng):
    """Delete, repeat or replace a few random spans of `text`."""
    for _ in range(rng.randint(1, 3)):
        start = rng.randint(0, len(text))
        end = min(len(text), start + rng.choice([0, 0, 1, 5, 40]))
        text = text[:start] + rng.choice(["", text[start:end] * 2, *rng.sample(_FRAGMENTS, 3)]) + text[end:]
    return text
