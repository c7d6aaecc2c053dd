"""The block scanner, compared with Python's parser."""

import argparse
import ast
import inspect
import tarfile

import pytest

from adaptivepaste_engine.text.blocks import Outline
from adaptivepaste_engine.text.lexing import mask_literals


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("module", [argparse, tarfile])
def test_outermost_definitions_match_ast(module, newline):
    source = inspect.getsource(module).replace("\n", newline)
    statements = [
        ast.parse(source[header.start : end]).body[0]
        for header, end in Outline(mask_literals(source)).iter_blocks("def|class")
        if not header.indent
    ]
    definitions = [
        node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef | ast.ClassDef)
    ]
    assert [(node.name, len(node.body)) for node in statements] == [
        (node.name, len(node.body)) for node in definitions
    ]


def test_continuation_lines_and_unclosed_brackets_do_not_change_enclosing_blocks():
    source = "class A:\n  x = [\n  def f(a,\nb):\n    g(1,\n2)\n    h = 1 + \\\n3\n    if a:\n      k(\n"
    headers = Outline(mask_literals(source)).find_enclosing_headers(len(source), " " * 6)
    assert [header.keyword for header in headers] == ["if", "def", "class"]
