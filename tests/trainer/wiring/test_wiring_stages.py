import json
import shutil

import numpy as np
from adapting import create_paste

from adaptivepaste_engine import Engine, Thresholds
from adaptivepaste_trainer import cli, corpus


def test_tiny_preset_learns_and_exports_networks_that_the_engine_runs(small_corpus, tmp_path, capsys):
    for split in ("train", "validation", corpus.TRAIN_TESTS):
        shutil.copytree(small_corpus / "validation", tmp_path / "corpus" / split)
    words = ["get", "token", "read", "push", "error", "queue"]
    np.savez(tmp_path / "words.npz", words=words, vectors=np.random.default_rng(0).normal(size=(6, 128)))
    for stage in ("shards", "wiring", "naming"):
        assert cli.main([stage, "--work", str(tmp_path), "--preset", "tiny"]) == 0
    masked, disguised, naming = map(json.loads, capsys.readouterr().out.splitlines())
    assert (masked["phase"], disguised["phase"]) == ("masked", "disguised")
    assert min(masked["variables"], disguised["variables"], naming["exact"]) > 30

    engine = Engine(models=tmp_path / "models")
    proposal = engine.propose(create_paste("def f(queue):\n    <|>\n", "for __v1 in __v2:\n    print(__v1)"))
    assert "__v" not in proposal.render(proposal.choose(Thresholds(0, 0))).source
