"""Read CodeXGLUE's JSON Lines, and write such files from the corpus's docstrings."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

import msgspec
from tqdm import tqdm

from adaptivepaste_engine.prediction.code2vec.paths import Function, iter_functions
from adaptivepaste_engine.text.atomic import replace_atomically
from adaptivepaste_engine.text.lexing import TOKEN, mask_literals

from .. import corpus
from ..errors import TrainerError

FILE_NAMES = {"test": "test.jsonl", "validation": "valid.jsonl", "train": "train.jsonl"}
"""Held-out splits come first, so that a duplicate is omitted from training."""

_MIN_CODE_LINES = 3
_SUMMARY_TOKEN_COUNTS = range(3, 257)
_SUMMARY_END = re.compile(r"\n\s*(?:\n|[:@]\w|>>>|\w+:?\s*\n\s*---|(?:Args|Returns|Raises):)")
_LINK = re.compile(r"https?:|<img")
_TEXT_TOKEN = re.compile(r"\w+|[^\w\s]")


class Example(msgspec.Struct, omit_defaults=True, gc=False):
    """The fields that fine-tuning reads. Any others in a line are ignored."""

    docstring_tokens: list[str]
    code_tokens: list[str] = []
    function_tokens: list[str] = []
    """The name of `code_tokens` in the held-out files of the code search task."""


def read_examples(path: Path) -> list[Example]:
    """Raise TrainerError, naming the line, unless `path` holds at least one example and nothing else."""
    if not path.is_file():
        raise TrainerError(f"{path} does not exist: expected CodeXGLUE's {', '.join(FILE_NAMES.values())}")
    examples, decoder = [], msgspec.json.Decoder(Example)
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            if not (line := line.removeprefix(codecs.BOM_UTF8).strip()):
                continue
            try:
                example = decoder.decode(line)
            except (msgspec.DecodeError, UnicodeDecodeError) as error:
                raise TrainerError(f"{path}, line {number}: expected a UTF-8 JSON object. {error}") from error
            code_tokens = example.code_tokens or example.function_tokens
            if not ("".join(code_tokens).strip() and "".join(example.docstring_tokens).strip()):
                raise TrainerError(f"{path}, line {number}: code_tokens or docstring_tokens is empty")
            examples.append(Example(example.docstring_tokens, code_tokens))
    if not examples:
        raise TrainerError(f"{path} holds no examples")
    return examples


def write_dataset(corpus_directory: Path, output_directory: Path) -> dict[str, int]:
    """Write one file for each split, and return their numbers of examples."""
    if existing := [name for name in FILE_NAMES.values() if (output_directory / name).exists()]:
        raise TrainerError(f"{output_directory / existing[0]} exists: delete it or choose another directory")
    repositories = {split: corpus.list_repositories(corpus_directory, split) for split in FILE_NAMES}
    output_directory.mkdir(parents=True, exist_ok=True)
    counts, seen = dict.fromkeys(FILE_NAMES.values(), 0), set()
    for split, name in FILE_NAMES.items():
        with replace_atomically(output_directory / name) as staged, staged.open("wb") as stream:
            for repository in tqdm(repositories[split], name, unit="repository", disable=None):
                for record in _iter_records(repository):
                    if (key := hash(tuple(record["code_tokens"]))) not in seen:
                        seen.add(key)
                        stream.write(msgspec.json.encode(record) + b"\n")
                        counts[name] += 1
    return counts


def _iter_records(repository: Path) -> Iterator[dict[str, str | list[str]]]:
    """Apply CodeSearchNet's and CodeXGLUE's filters. `docstring` is the first paragraph alone."""
    for file in corpus.read_files(repository):
        for function in iter_functions(file.text):
            summary, code = _split_docstring(function)
            tokens, name = _TEXT_TOKEN.findall(summary), function.name
            is_summary = (
                len(tokens) in _SUMMARY_TOKEN_COUNTS and summary.isascii() and not _LINK.search(summary)
            )
            is_excluded = (
                name.endswith("__") or "test" in name.lower() or code.count("\n") + 1 < _MIN_CODE_LINES
            )
            if is_summary and not is_excluded:
                yield {
                    "repo": repository.name.removesuffix(corpus.SUFFIX).replace("+", "/"),
                    "path": file.path,
                    "func_name": name,
                    "language": "python",
                    "code": function.get_source(function.node),
                    "code_tokens": [code[slice(*m.span())] for m in TOKEN.finditer(mask_literals(code))],
                    "docstring": summary,
                    "docstring_tokens": tokens,
                }


def _split_docstring(function: Function) -> tuple[str, str]:
    """Return the first paragraph of the docstring and the code without it, or two empty strings."""
    node, body = function.node, function.node.child_by_field_name("body")
    statement = body.named_child(0) if body and body.named_child_count else None
    if not statement or statement.type != "expression_statement" or statement.children[0].type != "string":
        return "", ""
    opening, *_, closing = statement.children[0].children
    docstring = function.text[opening.end_byte : closing.start_byte].strip()
    header = function.text[node.start_byte : statement.start_byte].rstrip()
    return _SUMMARY_END.split(docstring, 1)[0], header + function.text[statement.end_byte : node.end_byte]
