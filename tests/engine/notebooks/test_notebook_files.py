import json

import pytest

from adaptivepaste_engine.errors import FileAccessError, Refusal
from adaptivepaste_engine.notebooks.files import read_notebook, write_cell

OUTPUTS = [
    {"name": "stdout", "output_type": "stream", "text": ["café\n", "done\n"]},
    {
        "data": {"image/png": "AAAA", "text/plain": ["<Figure>"]},
        "metadata": {},
        "output_type": "display_data",
    },
]
CODE_CELL = {"cell_type": "code", "execution_count": 3, "metadata": {"tags": ["x"]}, "outputs": OUTPUTS}


def create_document(source=("a = 1",), **overrides):
    return {
        "cells": [
            {"cell_type": "markdown", "id": "title", "metadata": {}, "source": ["# Title"]},
            CODE_CELL | {"id": "load", "source": source},
            CODE_CELL | {"source": []},
        ],
        "metadata": {"custom": {"key": [1.5, None]}, "kernelspec": {"language": "python", "name": "python3"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    } | overrides


def serialize(document, newline="\n"):
    return (
        (json.dumps(document, indent=1, sort_keys=True, ensure_ascii=False) + "\n")
        .replace("\n", newline)
        .encode()
    )


@pytest.fixture
def path(tmp_path):
    return tmp_path / "n.ipynb"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_write_changes_only_the_source_of_one_cell(path, newline):
    path.write_bytes(serialize(create_document(), newline))
    notebook = read_notebook(path)
    assert notebook.cells == (None, "a = 1", "")
    assert write_cell(notebook, 1, "a = 1\nb = 2") == read_notebook(path)
    assert path.read_bytes() == serialize(create_document(["a = 1\n", "b = 2"]), newline)


def test_notebook_with_bom_and_string_source_is_read(path):
    path.write_text(json.dumps(create_document("a = 1")), encoding="utf-8-sig")
    assert read_notebook(path).cells == (None, "a = 1", "")


def test_changed_notebook_is_not_written(path):
    path.write_bytes(serialize(create_document()))
    notebook = read_notebook(path)
    path.write_bytes(saved := serialize(create_document(["a = 2"])))
    with pytest.raises(FileAccessError, match="has changed"):
        write_cell(notebook, 1, "b = 2")
    assert path.read_bytes() == saved


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (b"{\n<<<<<<< HEAD", "not valid JSON.*line 2"),
        (b"\xff\xfa", "not valid JSON"),
        (b"", "not valid JSON"),
        ([], "not a valid"),
        ({}, "not a valid"),
        (create_document(cells=[{}]), "not a valid"),
        (create_document(source=7), "not a valid"),
        (create_document(nbformat=9), "not a valid"),
        ({"nbformat": 3, "metadata": {}, "worksheets": []}, "format 3"),
        (create_document(metadata={"kernelspec": {"language": "R"}}), "not a Python notebook"),
    ],
)
def test_invalid_notebook_is_refused(path, document, message):
    path.write_bytes(document if isinstance(document, bytes) else serialize(document))
    with pytest.raises(Refusal, match=message):
        read_notebook(path)
