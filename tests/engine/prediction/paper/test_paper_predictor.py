"""A generative predictor can return any text. The safety rules apply to all of it."""

from types import SimpleNamespace

import pytest
from adapting import create_paste

from adaptivepaste_engine import Engine, Refusal, Thresholds
from adaptivepaste_engine.predict import paper
from adaptivepaste_engine.prediction.paper.seq2seq import Suggestion

SOURCE = """
def report(rows, limit):
    count = 0
    <|>
    later = 1
    return count, summary
"""


@pytest.fixture
def propose(monkeypatch):
    def propose_with_names(snippet, *names, confidence=0.9):
        model = SimpleNamespace(
            input_encoder=SimpleNamespace(encode_paste=lambda *texts: []),
            suggest_names=lambda tokens, masks: [Suggestion(name, confidence) for name in names],
        )
        monkeypatch.setattr(paper, "Seq2Seq", lambda directory, device: model)
        return Engine(predictor=paper.PaperPredictor(None)).propose(create_paste(SOURCE, snippet))

    return propose_with_names


def test_names_are_wired_with_the_model_confidences(propose):
    proposal = propose("result = data[:n]", "summary", "rows", "limit")
    assert proposal.render(proposal.choose()).code == "summary = rows[:limit]\n"
    assert [row.options[0].confidence for row in proposal.rows] == pytest.approx([0.9] * 3, abs=1e-4)
    assert proposal.confidence == pytest.approx(0.9**3)


@pytest.mark.parametrize("name", ["", "for", "a b", "rows.", "1", "f('x')", "later", "unknown", "print"])
def test_invalid_or_unassigned_name_is_not_offered(propose, name):
    proposal = propose("print(data)", name)
    assert ([row.options for row in proposal.rows], proposal.render({}).unresolved) == ([()], ("data",))


def test_variables_are_not_merged_and_live_variable_is_not_overwritten(propose):
    assert [*propose("print(a, b)", "rows", "rows").choose(Thresholds(0, 0)).values()] == ["rows"]
    assert propose("result = len(rows)", "count").choose(Thresholds(0, 0)) == {}


def test_clash_takes_the_predicted_name_only_if_it_is_safe(propose):
    snippet = "count = len(rows)\nprint(count)"
    assert propose(snippet, "size", confidence=0.1).choose() == {"count": "size"}
    for name in ("for", "rows", "len", "later"):
        assert propose(snippet, name).choose()["count"] not in (name, "count")


def test_mask_takes_the_predicted_new_name(propose):
    proposal = propose("__v3 = [__v9 for __v9 in rows]", "kept", "row", confidence=0.2)
    assert proposal.choose() == {}
    assert proposal.render(proposal.choose(Thresholds(0, 0))).code == "kept = [row for row in rows]\n"


def test_too_many_names_are_refused(propose):
    with pytest.raises(Refusal, match="too many names"):
        propose("\n".join(f"print(name{number})" for number in range(101)))


def test_directory_without_a_model_is_refused(tmp_path):
    with pytest.raises(Refusal, match="not a complete predictor"):
        paper.PaperPredictor(tmp_path)
