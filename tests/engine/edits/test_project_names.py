"""Names that other modules of the project define for the file, or use from it."""

from dataclasses import replace

import pytest
from adapting import ScriptedPredictor, create_paste

from adaptivepaste_engine import Engine


@pytest.fixture
def adapt_in_project(tmp_path):
    def adapt(source, snippet, scores, **modules):
        request = create_paste(source, snippet)
        (tmp_path / "pyproject.toml").touch()
        for name, text in (modules | {"target": request.source}).items():
            (tmp_path / f"{name}.py").write_text(text, encoding="utf-8")
        proposal = Engine(predictor=ScriptedPredictor(scores)).propose(
            replace(request, path=tmp_path / "target.py")
        )
        return proposal.render(proposal.choose())

    return adapt


@pytest.mark.parametrize("module", ["defaults", "not_installed"])
@pytest.mark.parametrize(
    ("snippet", "scores"),
    [("print(PORTS)\n", {"PORTS": {"hosts": 0.99}}), ("size = len(hosts)\n", {"size": {"retries": 0.99}})],
)
def test_name_from_a_star_import_is_neither_rewired_nor_assigned(adapt_in_project, module, snippet, scores):
    source = f"from {module} import *\ndef f(hosts):\n    <|>\n    return retries\n"
    assert adapt_in_project(source, snippet, scores, defaults="PORTS = [80]\nretries = 3\n").code == snippet


def test_name_from_a_star_import_is_not_overwritten(adapt_in_project):
    adaptation = adapt_in_project("from math import *\n<|>\nprint(e)\n", "e = len('ab')", {"e": {"e": 0.99}})
    assert adaptation.code == "e2 = len('ab')\n"


def test_generic_name_is_wired_despite_an_unknown_star_import(adapt_in_project):
    source = "from not_installed import *\ndef f(hosts):\n    <|>\n"
    assert adapt_in_project(source, "print(my_list)", {"my_list": {"hosts": 0.9}}).code == "print(hosts)\n"


@pytest.mark.parametrize(("client", "name"), [("from target import label\n", "label2"), ("", "label")])
def test_name_that_another_module_imports_is_not_overwritten(adapt_in_project, client, name):
    source, scores = "label = 'v1'\nprint(label)\n<|>\n", {"label": {"label": 0.99}}
    assert adapt_in_project(source, "label = input()", scores, client=client).code == f"{name} = input()\n"


def test_inherited_attribute_is_not_rewired(adapt_in_project):
    source = "from base import Base\nclass A(Base):\n    def f(self, other):\n        <|>\n"
    scores, base = {"self.size": {"other": 0.99}}, "class Base:\n    size = 1\n"
    assert adapt_in_project(source, "print(self.size)", scores, base=base).code == "print(self.size)\n"
