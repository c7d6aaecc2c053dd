import numpy as np

from adaptivepaste_engine.prediction.code2vec.model import Code2Vec
from adaptivepaste_trainer import cli, corpus
from adaptivepaste_trainer.bags.samples import iter_templates
from adaptivepaste_trainer.code2vec.samples import BATCH_SPEC
from adaptivepaste_trainer.datasets.shards import write_shards
from adaptivepaste_trainer.evaluation.function_names import score_function_names


def test_name_is_produced_by_generating_and_by_copying():
    pairs = {*iter_templates("new_path", ["", "path", "new_path", "other"])}
    assert pairs == {("new_path", 0), ("new_{}", 1), ("{}", 2)}


def test_stage_memorizes_a_small_corpus_and_exports_a_self_contained_model(small_corpus, tmp_path):
    repositories = corpus.list_repositories(small_corpus, "validation")
    for split, count in (("train", 2), ("validation", 1)):
        write_shards(repositories, tmp_path / "code2vec" / split, BATCH_SPEC, count)
    words = ["get", "token", "read", "push", "error", "queue"]
    np.savez(tmp_path / "words.npz", words=words, vectors=np.random.default_rng(0).normal(size=(6, 128)))
    assert cli.main(["code2vec", "--work", str(tmp_path), "--preset", "tiny"]) == 0
    assert {path.name for path in (tmp_path / "models").iterdir()} == {"code2vec.onnx", "code2vec.npz"}
    model = Code2Vec(tmp_path / "models" / "code2vec.onnx")
    metrics = score_function_names(model, repositories)["all"]
    assert metrics["exact"] > 80 > 2 * metrics["baseline_f1"]
