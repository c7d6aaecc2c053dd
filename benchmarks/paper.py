"""The baseline: the paper's uni-decoder at its published size, with random weights, in ONNX Runtime int8."""

from random import Random

from adaptivepaste_engine.edits.preparation import prepare_paste
from adaptivepaste_engine.prediction.paper.seq2seq import GRAPHS, InputEncoder, Seq2Seq
from adaptivepaste_engine.text.atomic import replace_atomically

from .cases import TYPICAL
from .timing import Run

LABELS = {count: f"The paper's model, {count:,} input tokens" for count in (512, 1024)}
_DIRECTORY_NAME = "uni-decoder"
_TOKENS_PER_NAME = 2


def export_model(run: Run) -> None:
    """Export the model to `run.cache_directory`, unless it is there."""
    if (target := run.cache_directory / _DIRECTORY_NAME).exists():
        return
    from onnxruntime.quantization import quantize_dynamic

    from adaptivepaste_trainer.paper import export, networks, presets, tokenizer

    preset = presets.PRESETS["paper"]
    untrained = tokenizer.train_tokenizer([], preset.vocabulary_size)
    untrained.add_tokens([f"<{i}>" for i in range(untrained.get_vocab_size(), preset.vocabulary_size)])
    encoder = InputEncoder(untrained, preset.context_tokens)
    target.parent.mkdir(parents=True, exist_ok=True)
    with replace_atomically(target) as staged:
        export.export_seq2seq(
            networks.Seq2SeqNetwork(encoder, preset.adaptivepaste.shape, 0), encoder, staged
        )
        for name in GRAPHS:
            quantize_dynamic(staged / name, staged / name, op_types_to_quantize=["MatMul"])


def time_model(run: Run) -> None:
    """Time only the model. Random weights emit no end token, so each name has a fixed length."""
    model = Seq2Seq(run.cache_directory / _DIRECTORY_NAME)
    tokens = Random(0).choices(range(model.input_encoder.tokenizer.get_vocab_size()), k=max(LABELS))
    model.generate_tokens(tokens, tokens[:1], _TOKENS_PER_NAME)
    snippets = [prepare_paste(case.paste).snippet for case in run.cases if case.size == TYPICAL]
    for snippet in run.repeat_cases(snippets):
        for token_count, label in LABELS.items():
            with run.record_time(label, TYPICAL):
                model.generate_tokens(
                    tokens[:token_count], tokens[: len(snippet.variables)], _TOKENS_PER_NAME
                )
