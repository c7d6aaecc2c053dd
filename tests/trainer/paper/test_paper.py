"""The paper's models and baselines."""

import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import repeat
from random import Random

import pytest
import torch

from adaptivepaste_engine import Engine, Paste
from adaptivepaste_engine.predict.paper import PaperPredictor
from adaptivepaste_engine.prediction.paper.seq2seq import InputEncoder, Seq2Seq
from adaptivepaste_trainer import cli
from adaptivepaste_trainer.evaluation.masked_cuts import Outcome
from adaptivepaste_trainer.paper.export import check_export, export_seq2seq
from adaptivepaste_trainer.paper.networks import MaskedLanguageModel, Seq2SeqNetwork
from adaptivepaste_trainer.paper.objectives import Sample, collate_samples, make_batch_spec
from adaptivepaste_trainer.paper.presets import PRESETS
from adaptivepaste_trainer.paper.report import sweep_thresholds
from adaptivepaste_trainer.paper.tokenizer import train_tokenizer
from adaptivepaste_trainer.paper.training import convert_batch
from adaptivepaste_trainer.training.loop import train
from adaptivepaste_trainer.training.schedule import Schedule

TEXT = """\
class Till:
    def ring_up(self, unit_prices, tax_rate):
        total = sum(unit_prices)
        return total * tax_rate
"""
PRESET = replace(PRESETS["tiny"], cut_density=9)
SHAPE = PRESET.adaptivepaste.shape
ENCODER = InputEncoder(train_tokenizer([TEXT.replace("_", " ")], 800), 96)
tokenize = ENCODER.tokenize


def decode(tokens):
    return ENCODER.tokenizer.decode(tokens, skip_special_tokens=False)


def make_samples(model, seed_count=1):
    spec = make_batch_spec(model, ENCODER, PRESET)
    return [sample for seed in range(seed_count) for sample in spec.make_samples(TEXT, Random(seed))]


def memorize(network, samples, directory):
    batch, schedule = convert_batch(collate_samples(samples)), Schedule(120, embedding_learning_rate=0.01)
    arguments = network, network.compute_loss, lambda _: repeat(batch), schedule, directory / "checkpoint"
    return train(*arguments, validation=[batch], precision="float32")


def test_mask_is_one_token_and_name_has_the_same_tokens_everywhere():
    assert [len(tokenize(mask)) for mask in ("__v7", "__v73", "VAR_0", "<mask>")] == [1] * 4
    assert not {*tokenize("MY_VAR_0 __v7x")} & {*tokenize("VAR_0 __v7")}
    name = str(tokenize("tax_rate"))[1:-1]
    assert all(name in str(tokenize(text)) for text in ("in tax_rate:", "f(tax_rate)", "\n\ttax_rate"))
    assert decode(tokenize("größe_😀")) == "größe_😀"


def test_adaptivepaste_objective_masks_the_snippet_but_not_the_context():
    (sample,) = (s for s in make_samples("uni-decoder") if "=sum(unit" in decode(s.inputs).replace(" ", ""))
    first, second = re.fullmatch(r"(__v\d+)total\|(__v\d+)tax_rate\|", decode(sample.decoder_inputs)).groups()
    assert decode(sample.inputs).endswith(f"total = sum(unit_prices)\n        return{first} * {second}")
    assert decode(sample.targets) == "total|<pad>tax_rate|<pad>"


def test_dobf_masks_every_occurrence_by_kind():
    sample = max(make_samples("dobf", 20), key=lambda sample: len(sample.decoder_inputs))
    assert decode(sample.decoder_inputs).startswith("CLASS_0Till|FUNC_0ring_up|VAR_0self|VAR_1unit_prices|")
    assert decode(sample.inputs).endswith("VAR_3 = sum(VAR_1)\n        returnVAR_3 * VAR_2")


def test_mlm_masks_80_percent_of_tokens():
    samples, tokens = make_samples("mlm", 40), tokenize(TEXT.rstrip())
    assert all([target or token for token, target in zip(*s[:2], strict=True)] == tokens for s in samples)
    mask_count = sum(decode(sample.inputs).count("<mask>") for sample in samples)
    assert mask_count / (40 * len(tokens)) == pytest.approx(0.8, abs=0.03)


@pytest.mark.parametrize("model", ["uni-decoder", "multi-decoder"])
def test_memorized_names_survive_the_export_and_reach_the_engine(model, tmp_path):
    torch.manual_seed(0)
    above, below = TEXT.split("total = sum(unit_prices)")
    targets = [*tokenize("total|"), 0, *tokenize("unit_prices|"), 0]
    inputs = ENCODER.encode_paste(above, "__v0 = sum(__v1)", below)
    samples = [*make_samples(model, 3), Sample(inputs, targets, tokenize("__v0 total|__v1 unit_prices|"))]
    network = Seq2SeqNetwork(ENCODER, SHAPE, 0, model == "multi-decoder")
    assert memorize(network, samples, tmp_path)["names"] == 100

    export_seq2seq(network, ENCODER, tmp_path / model)
    exported = Seq2Seq(tmp_path / model)
    for sample in samples:
        masks, expected = zip(*re.findall(r"(\w+?\d+)(\w+)\|", decode(sample.decoder_inputs)), strict=True)
        names, confidences = zip(*exported.suggest_names(sample.inputs, masks), strict=True)
        assert names == expected
        assert len({*confidences}) == (len(masks) if model == "multi-decoder" else 1)
    engine = Engine(predictor=PaperPredictor(tmp_path / model))
    proposal = engine.propose(Paste(above + below, "result = sum(my_list)", 3, 9))
    assert proposal.render(proposal.choose()).source == TEXT

    with torch.no_grad():
        network.model.decoder.final_layer_norm.weight.mul_(0.5)
    with pytest.raises(AssertionError, match="differs from PyTorch"):
        check_export(network, exported)


def test_masked_language_model_memorizes_a_small_set(tmp_path):
    torch.manual_seed(0)
    network = MaskedLanguageModel(ENCODER, SHAPE, 0)
    assert memorize(network, make_samples("mlm", 16), tmp_path)["tokens"] == 100
    tokens = tokenize(TEXT.rstrip().replace("total", "__v4").replace("Till", "__v9"))
    assert [name for name, _ in network.suggest_names(tokens, ["__v9", "__v4"])] == ["Till", "total"]


@pytest.mark.parametrize("is_multi_decoder", [False, True])
def test_only_the_uni_decoder_attends_to_earlier_names(is_multi_decoder):
    network = Seq2SeqNetwork(ENCODER, SHAPE, 0, is_multi_decoder).eval()
    inputs, is_last = torch.tensor([tokenize("__v1 = __v2")]), torch.arange(4)[None] == 3
    first, second = (torch.tensor([tokenize(f"__v1 {name}|__v2")]) for name in ("total", "sum"))
    assert (
        torch.allclose(network(inputs, first, is_last), network(inputs, second, is_last)) == is_multi_decoder
    )


def test_paper_preset_has_the_published_sizes_and_settings():
    preset = PRESETS["paper"]
    shape, schedule = preset.adaptivepaste.shape, preset.adaptivepaste.schedule
    with torch.device("meta"):
        count = sum(p.numel() for p in Seq2SeqNetwork(ENCODER, shape, 0).parameters())
    count += (preset.vocabulary_size - ENCODER.tokenizer.get_vocab_size()) * shape.width
    assert round(count / 1e6) == 84
    assert (schedule.batches_per_step * preset.batch_size, schedule.learning_rate) == (288, 5e-5)


def test_sweep_counts_the_variables_above_each_threshold():
    points = sweep_thresholds(
        [Outcome("a", name, True, p) for name, p in (("a", 0.99), ("b", 0.71), ("a", 0.1))]
    )
    assert [len(points), points[0], points[-1]] == [
        20,
        {"threshold": 0.7, "kept": 2, "accuracy": 50},
        {"threshold": 0.985, "kept": 1, "accuracy": 100},
    ]


def test_reproduce_exports_and_reports_every_model_beside_the_shipped_one(reproduction):
    text = (reproduction / "report.md").read_text()
    for title in ("Uni-decoder", "Multi-decoder", "DOBF", "MLM", "Shipped"):
        assert len(re.findall(rf"^\| {title} +\| [\d.,]+ ", text, re.MULTILINE)) == 3 - (title == "Shipped")
    assert "on 10 cuts from 2 test repositories" in text
    shipped = json.loads((reproduction / "figures.json").read_text())["shipped"]["figures"]
    assert float(shipped["bound_acc"].split()[0]) > 60
    assert (reproduction / "thresholds.png").read_bytes().startswith(b"\x89PNG")
    assert {path.parent.name for path in reproduction.glob("*/encoder_model.onnx")} == {
        "uni-decoder",
        "multi-decoder",
        "dobf",
    }


def test_batch_command_accepts_an_exported_predictor(reproduction):
    request = {"source": "def f(rows):\n    \n", "snippet": "print(data)", "line": 2, "column": 5}
    command = [sys.executable, "-m", "adaptivepaste", "batch", "--predictor", reproduction / "uni-decoder"]
    result = subprocess.run(command, input=json.dumps(request), capture_output=True, text=True)
    reply = json.loads(result.stdout)
    # After 30 steps its confidence is below the threshold, unlike the shipped model's.
    assert (reply["code"], reply["unresolved"]) == ("print(data)\n", ["data"])


def test_reproduce_refuses_a_directory_with_other_files(reproduction, small_corpus, tmp_path, capsys):
    shutil.copy(__file__, tmp_path / "mine.py")
    for preset, corpus, output, cause in (
        ("small", small_corpus, reproduction, "holds files other than"),
        ("tiny", small_corpus, tmp_path, "holds files other than"),
        ("tiny", tmp_path, tmp_path / "output", "split"),
    ):
        assert cli.main(["reproduce", "--preset", preset, "--corpus", str(corpus), "--out", str(output)]) == 1
        assert cause in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["mine.py"]
