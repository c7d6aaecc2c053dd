"""`adaptivepaste-train reproduce`: train the four models, and score them beside the shipped one."""

from collections.abc import Sequence
from pathlib import Path

from adaptivepaste_engine import Engine
from adaptivepaste_engine.prediction.paper.seq2seq import InputEncoder, Seq2Seq, Suggestion

from .. import corpus
from ..datasets.cuts import Cut
from ..errors import TrainerError
from ..evaluation.masked_cuts import Namer, collect_outcomes, make_engine_namer
from ..training.loop import create_accelerator
from .export import export_seq2seq
from .networks import MaskedLanguageModel
from .objectives import OBJECTIVE_BY_MODEL
from .presets import PRESETS
from .report import write_report
from .tokenizer import format_dobf_mask
from .training import Network, Reproduction, claim_directory


def reproduce_paper(
    preset_name: str,
    corpus_directory: Path,
    output_directory: Path,
    only: Sequence[str] | None,
    precision: str | None,
) -> None:
    """If `only` is given, train and export those models, and write no report."""
    run = Reproduction(PRESETS[preset_name], corpus_directory, output_directory)
    models, accelerator = only or [*OBJECTIVE_BY_MODEL], create_accelerator()
    for split in corpus.SPLITS:
        if not corpus.list_repositories(corpus_directory, split):
            raise TrainerError(f"{corpus_directory} has no repository in its {split!r} split")
    if accelerator.is_main_process:
        fingerprint = corpus.compute_fingerprint(corpus_directory)
        claim_directory(output_directory, {"preset": preset_name, "corpus_fingerprint": fingerprint})
        for model in models:
            run.write_shards(model)
    accelerator.wait_for_everyone()
    trained = {model: run.train_model(model, precision) for model in models}
    accelerator.end_training()
    if not accelerator.is_main_process:
        return
    namers = {
        model: _export_namer(network, run.input_encoder, output_directory / model)
        for model, (network, _) in trained.items()
    }
    if not only:
        namers["shipped"] = make_engine_namer(Engine())
        outcomes = collect_outcomes(namers, corpus_directory, run.preset.cuts_per_test_repository)
        training = {model: metrics for model, (_, metrics) in trained.items()}
        print(write_report(outcomes, training, output_directory), end="")


def _export_namer(network: Network, encoder: InputEncoder, directory: Path) -> Namer:
    """Export a seq2seq `network`. As in the paper, the namer reports raw output, without safety rules."""
    if isinstance(network, MaskedLanguageModel):
        suggest_names = network.suggest_names
    else:
        export_seq2seq(network, encoder, directory)
        suggest_names = Seq2Seq(directory).suggest_names

    def name_masks(cut: Cut, masks: dict[str, str]) -> list[Suggestion]:
        if directory.name == "dobf":
            masks = {name: format_dobf_mask("VAR", number) for number, name in enumerate(masks)}
        return suggest_names(encoder.encode_paste(*cut.split_file(masks)), [*masks.values()])

    return name_masks
