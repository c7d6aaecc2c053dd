import pytest

from adaptivepaste_trainer import cli, recipe


@pytest.mark.parametrize(
    ("stage", "cause"), [("code2vec", "earlier stages"), ("shards", "no 'validation' split")]
)
def test_stage_without_its_input_names_the_cause(stage, cause, tmp_path, capsys):
    assert cli.main([stage, "--work", str(tmp_path)]) == 1
    assert cause in capsys.readouterr().err


def test_all_runs_every_stage_from_corpus_to_evaluate(monkeypatch, tmp_path):
    calls = []
    for name in recipe.STAGES:
        monkeypatch.setitem(recipe.STAGES, name, (lambda run, name=name: calls.append(name), "help"))
    assert cli.main(["all", "--work", str(tmp_path)]) == 0
    assert (calls[:2], calls[-1], len(calls)) == (["corpus", "words"], "evaluate", len(recipe.STAGES))
