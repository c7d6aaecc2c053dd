"""Paste real and damaged code into real and damaged files, and count crashes and violated properties.

Code from the corpus is never run. One paste in five is a generated program, which is run after the paste to
check that its variables kept their values.

python benchmarks/soak.py CORPUS [--pastes 20000] [--failures FILE]
"""

import argparse
import ast
import faulthandler
import json
import random
import sys
import textwrap
import time
import warnings
from collections import Counter
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

from adaptivepaste_engine import Engine, Paste, Refusal
from adaptivepaste_trainer.corpus import list_repositories, read_files

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
# The test helpers have no type annotations, so they are imported dynamically.
disguises, programs, properties = map(
    import_module, ["engine.disguises", "engine.programs", "engine.properties"]
)

MAX_SHORT_FILE_CHARACTERS = 3000
MAX_FILE_CHARACTERS = 100_000
LONG_FILE_SHARE = 0.2
GENERATED_SHARE = 0.2
LONG_PROGRAM_FUNCTION_COUNT = 300
MAX_SNIPPET_LINES = 15
TIMEOUT_SECONDS = 30


def cut_statements(text: str, rng: random.Random) -> Paste:
    """Return the paste that puts a random run of statements back into `text`."""
    lines = text.split("\n")
    bodies = (getattr(node, "body", None) for node in ast.walk(ast.parse(text)))
    block = rng.choice([body for body in bodies if isinstance(body, list)])
    start = rng.randrange(len(block))
    first, last = block[start], rng.choice(block[start : start + 4])
    first_line = min(node.lineno for node in [first, *getattr(first, "decorator_list", [])])
    indent = lines[first_line - 1][: first.col_offset]
    source = "\n".join([*lines[: first_line - 1], indent, *lines[last.end_lineno :]])
    snippet = textwrap.dedent("\n".join(lines[first_line - 1 : last.end_lineno])) + "\n"
    is_too_long = snippet.count("\n") > MAX_SNIPPET_LINES
    if indent.strip() or is_too_long or not properties.is_compilable(snippet, ast.PyCF_ONLY_AST):
        return cut_statements(text, rng) if rng.random() < 0.95 else Paste(text, "print(x)\n", 1)
    return Paste(source, snippet, first_line, len(indent) + 1)


def make_paste(texts: list[str], rng: random.Random) -> Paste:
    text = rng.choice(texts)
    own = cut_statements(text, rng)
    source, line, column = own.source, own.line, own.column
    snippet = own.snippet if rng.random() < 0.2 else cut_statements(rng.choice(texts), rng).snippet
    if rng.random() < 0.5:
        for kinds in (disguises.SPELLINGS, disguises.MARGINS, disguises.WRAPPERS):
            snippet = rng.choice(list(kinds.values()))(snippet)
    if rng.random() < 0.2:
        snippet = disguises.corrupt_text(snippet, rng)
    if rng.random() < 0.3:  # Anywhere in the whole file.
        source, lines = text, text.split("\n")
        line = rng.randint(1, len(lines))
        column = rng.choice([None, 1, len(lines[line - 1]) + 1, rng.randint(1, len(lines[line - 1]) + 1)])
    if rng.random() < 0.15:
        source = disguises.corrupt_text(source, rng)
    return Paste(source.replace("\n", rng.choice(["\n"] * 8 + ["\r\n", "\r"])), snippet, line, column)


def check_paste(engine: Engine, paste: Paste, expected: object, rng: random.Random) -> str:
    """Return "pasted", "ran", "refused" or the failure. `expected` are a generated program's variables."""
    try:
        try:
            proposal = engine.propose(paste)
        except Refusal:
            if expected:
                raise
            return "refused"
        properties.check_safety(proposal, rng.choice([0, 0.5]))
        properties.check_idempotence(proposal)
        if expected:
            programs.check_variables_survive(proposal, expected)
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    return "ran" if expected else "pasted"


def load_texts(corpus: Path) -> list[str]:
    files = (
        file for repository in list_repositories(corpus, "validation") for file in read_files(repository)
    )
    texts = (file.text for file in files if len(file.text) <= MAX_FILE_CHARACTERS and "\r" not in file.text)
    return [text for text in texts if properties.is_compilable(text) and ast.parse(text).body]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path, help="a built corpus; its validation split is used")
    parser.add_argument("--pastes", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--failures", type=Path, help="write each failing request here, as batch reads them")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    texts, rng = load_texts(options.corpus), random.Random(options.seed)
    short_texts = [text for text in texts if len(text) <= MAX_SHORT_FILE_CHARACTERS]
    long_texts = [text for text in texts if len(text) > MAX_SHORT_FILE_CHARACTERS]
    engines = Engine(), Engine(predictor=properties.RandomPredictor(rng))
    counts: Counter[str] = Counter()
    failures, max_seconds = [], 0.0
    for _ in range(options.pastes):
        is_long = rng.random() < LONG_FILE_SHARE
        if rng.random() < GENERATED_SHARE:
            paste, expected = programs.generate_paste(rng, LONG_PROGRAM_FUNCTION_COUNT * is_long)
        else:
            paste, expected = make_paste(long_texts if is_long else short_texts, rng), None
        faulthandler.dump_traceback_later(TIMEOUT_SECONDS, exit=True)
        start = time.process_time()
        result = check_paste(rng.choice(engines), paste, expected, rng)
        max_seconds = max(max_seconds, time.process_time() - start)
        counts[result] += 1
        if result not in ("pasted", "ran", "refused"):
            failures.append(json.dumps({"failure": result, **asdict(paste)}) + "\n")
    faulthandler.cancel_dump_traceback_later()
    if options.failures:
        options.failures.write_text("".join(failures), encoding="utf-8")
    print(json.dumps({"files": len(texts), **counts, "slowest_cpu_seconds": round(max_seconds, 2)}, indent=1))
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
