import numpy as np
import pytest

from adaptivepaste_engine import Refusal
from adaptivepaste_engine.engine import MODELS
from adaptivepaste_engine.prediction.code2vec.features import encode_function
from adaptivepaste_engine.prediction.code2vec.model import Code2Vec
from adaptivepaste_engine.prediction.code2vec.paths import MAX_CONTEXTS, extract_paths, iter_functions


@pytest.fixture(scope="module")
def model():
    return Code2Vec(MODELS / "code2vec.onnx")


def parse_function(text):
    return next(iter_functions(text))


def test_paths_run_from_leaf_to_leaf():
    _, contexts = extract_paths(parse_function("def f(n):\n    return n + 1\n"))
    assert {*map(str, contexts)} >= {
        "n ^ + v 1",
        "n ^ parameters ^ function_definition v block v return_statement v + v n",
    }


def test_features_do_not_depend_on_the_function_name():
    text = '@{0}.setter\ndef {0}(self, n):\n    """{0} it."""\n    return {0}(n) + self.{0}(n)  # {0}\n'
    first, second = (encode_function(parse_function(text.format(name))) for name in ("size", "weigh_all"))
    np.testing.assert_equal(first, second)


@pytest.mark.parametrize(
    "body",
    ["total = total + weigh(item, 1)\n    " * 5000, "return " + "a + " * 5000 + "a"],
    ids=["long", "deep"],
)
def test_large_function_is_sampled(body):
    assert 0 < len(extract_paths(parse_function(f"def f(a):\n    {body}\n"))[1]) <= MAX_CONTEXTS


def test_shipped_model_matches_its_reference_output(model):
    function = parse_function("def f(path):\n    with open(path) as file:\n        return json.load(file)\n")
    names, paths = model.predict_names(function)
    assert dict([*names.items()][:2]) == pytest.approx({"load": 0.2432, "load_json": 0.2295}, abs=1e-3)
    assert sum(paths.values()) == pytest.approx(1)


def test_name_vectors_answer_similarity_and_analogy_queries(model):
    assert any("download" in name for name in [*model.find_nearest(["downloadFile"])][:3])
    assert "set_name" in [*model.find_nearest(["set_value", "get_name"], ["get_value"])][:3]
    with pytest.raises(Refusal, match="Similar names: download"):
        model.find_nearest(["downlod"])
