import gzip
import json
import math
from itertools import repeat

import pytest
import torch

from adaptivepaste_engine.prediction.paper.seq2seq import InputEncoder
from adaptivepaste_trainer import cli
from adaptivepaste_trainer.errors import TrainerError
from adaptivepaste_trainer.paper.networks import Seq2SeqNetwork
from adaptivepaste_trainer.paper.presets import PRESETS
from adaptivepaste_trainer.paper.tokenizer import train_tokenizer
from adaptivepaste_trainer.training.loop import train
from adaptivepaste_trainer.training.schedule import Schedule
from adaptivepaste_trainer.transfer.dataset import Example, read_examples, write_dataset
from adaptivepaste_trainer.transfer.metrics import compute_reciprocal_ranks, compute_smoothed_bleu
from adaptivepaste_trainer.transfer.tasks import Search, Summarization

DOCUMENTED = '''
def scale(values):  # A comment.
    """Multiply each
    value by two.

    Details.
    """
    unit = "größe m"
    return [2 * v for v in values]
'''
EXCLUDED = [
    DOCUMENTED.replace("scale", "test_scale"),
    DOCUMENTED.replace("scale", "__call__"),
    DOCUMENTED.replace("scale", "linked").replace("two", "https://example.com"),
    DOCUMENTED.replace("scale", "terse").replace("each\n    value by two.", ""),
    'def short():\n    """Return the number one."""\n    return 1\n',
    "def undocumented():\n    a = 1\n    return a\n",
]
LINE = json.dumps(
    {"code_tokens": ["f", "(", ")"], "docstring_tokens": ["Größe"], "idx": 1}, ensure_ascii=False
)


def test_docstrings_are_filtered_deduplicated_and_removed_from_the_code(tmp_path):
    texts = {
        "test": DOCUMENTED,
        "validation": "".join(EXCLUDED),
        "train": DOCUMENTED + DOCUMENTED.replace("2", "3"),
    }
    for split, text in texts.items():
        (tmp_path / split).mkdir()
        row = json.dumps({"path": "a.py", "text": text})
        (tmp_path / split / "owner+name.jsonl.gz").write_bytes(gzip.compress(row.encode()))
    assert write_dataset(tmp_path, tmp_path / "data") == {"test.jsonl": 1, "valid.jsonl": 0, "train.jsonl": 1}
    (example,) = read_examples(tmp_path / "data" / "test.jsonl")
    assert example.docstring_tokens == ["Multiply", "each", "value", "by", "two", "."]
    assert (
        "|".join(example.code_tokens)
        == 'def|scale|(|values|)|:|unit|=|"größe m"|return|[|2|*|v|for|v|in|values|]'
    )
    with pytest.raises(TrainerError, match="exists"):
        write_dataset(tmp_path, tmp_path / "data")


def test_reader_accepts_both_field_names_a_bom_and_crlf(tmp_path):
    text = f"{LINE}\r\n\r\n{LINE.replace('code_tokens', 'function_tokens')}"
    (path := tmp_path / "test.jsonl").write_bytes(text.encode("utf-8-sig"))
    assert read_examples(path) == [Example(["Größe"], ["f", "(", ")"])] * 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"{LINE}\n{LINE[:20]}".encode(), "line 2"),
        (LINE.encode("latin-1"), "UTF-8"),
        (b'{"code_tokens": ["f"]}', "docstring_tokens"),
        (b'{"code_tokens": [], "docstring_tokens": ["a"]}', "is empty"),
        (b"\n", "no examples"),
    ],
)
def test_reader_names_the_cause_of_an_error(content, cause, tmp_path):
    (path := tmp_path / "test.jsonl").write_bytes(content)
    with pytest.raises(TrainerError, match=cause):
        read_examples(path)


@pytest.mark.parametrize(
    ("prediction", "expected"),
    [
        ("return THE file name .", 1),
        ("return the", math.exp(1 - 6 / 3)),
        ("return the the name .", (4 / 5 * 3 / 5 * 1 / 4 * 1 / 3) ** 0.25),
        ("unrelated", 0),
        ("", 0),
    ],
)
def test_smoothed_bleu(prediction, expected):
    assert compute_smoothed_bleu(prediction, "Return the file name.") == pytest.approx(expected)


def test_tied_documents_rank_last():
    documents = torch.tensor([[1.0, 0], [0, 1], [0, 1]])
    assert compute_reciprocal_ranks(torch.tensor([[1.0, 0], [0, 1], [1, 0]]), documents) == [1, 1 / 2, 1 / 3]


@pytest.mark.parametrize(("task_class", "expected"), [(Summarization, 100), (Search, 1)])
def test_each_task_memorizes_a_small_set(task_class, expected, tmp_path):
    torch.manual_seed(0)
    pairs = {"add": "Sum two", "sub": "Cut by", "mul": "Scale up", "div": "Add ö"}
    examples = [Example([*text.split(), "values", "."], ["def", name, "("]) for name, text in pairs.items()]
    encoder = InputEncoder(train_tokenizer(["def add sub mul div values sum two cut by"], 800), 96)
    task = task_class(Seq2SeqNetwork(encoder, PRESETS["tiny"].adaptivepaste.shape, 0), encoder)
    batch, schedule = task.collate(examples), Schedule(150, embedding_learning_rate=0.02)
    train(task, task.compute_loss, lambda _: repeat(batch), schedule, tmp_path / "run", precision="float32")
    assert task.score_examples(examples) == pytest.approx([expected] * 4)


def test_finetune_reports_both_starts_and_resumes(reproduction, small_corpus, tmp_path, capsys):
    data, output = tmp_path / "data", tmp_path / "output"
    assert cli.main(["docstrings", "--corpus", str(small_corpus), "--out", str(data)]) == 0
    command = ["finetune", "--data", str(data), "--out", str(output), "--model"]
    assert cli.main([*command, str(reproduction / "uni-decoder")]) == 0
    results = json.loads((output / "figures.json").read_text())
    assert [(task, *runs) for task, runs in results.items()] == [
        ("summarization", "pretrained", "random"),
        ("search", "pretrained", "random"),
    ]
    assert 0 < results["search"]["pretrained"]["score"] != results["search"]["random"]["score"]
    assert "| Search, MRR" in capsys.readouterr().out

    assert cli.main([*command, str(reproduction / "uni-decoder"), "--only", "search"]) == 0
    assert json.loads((output / "figures.json").read_text()) == {"search": results["search"]}
    for model, cause in (("dobf", "holds files other than"), ("shards", "not a complete predictor")):
        assert cli.main([*command, str(reproduction / model)]) == 1
        assert cause in capsys.readouterr().err
