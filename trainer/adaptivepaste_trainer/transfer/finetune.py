"""`adaptivepaste-train finetune`: the paper's third table, from a pretrained start and from a random one."""

import json
from collections.abc import Iterator, Sequence
from hashlib import file_digest
from itertools import batched, count, islice, product
from pathlib import Path
from random import Random

import numpy as np
import torch
from accelerate.utils import WEIGHTS_NAME

from adaptivepaste_engine.prediction.paper.seq2seq import Seq2Seq

from ..errors import TrainerError
from ..markdown import format_table
from ..paper.networks import Seq2SeqNetwork
from ..paper.presets import PRESETS
from ..paper.training import RUN_FILE, claim_directory
from ..training.loop import create_accelerator, load_weights, train
from .dataset import FILE_NAMES, Example, read_examples
from .tasks import Search, Summarization

TASKS: dict[str, type[Summarization | Search]] = {"summarization": Summarization, "search": Search}

_BATCH_SIZE = 32
_VALIDATION_BATCH_COUNT = 20
# The metric's title, its decimal places, and the uni-decoder's score in Liu et al., 2022.
_REPORT_ROWS = {"summarization": ("Summarization, BLEU", 2, "18.52"), "search": ("Search, MRR", 3, "0.161")}


def finetune_model(
    model_directory: Path,
    data_directory: Path,
    output_directory: Path,
    task_names: Sequence[str] | None,
    precision: str | None,
) -> None:
    """Fine-tune the model that `reproduce` exported to `model_directory`, and write the report."""
    encoder = Seq2Seq(model_directory).input_encoder
    run_directory = (model_directory := model_directory.resolve()).parent
    pretrained = run_directory / "checkpoints" / model_directory.name
    if not ((run_directory / RUN_FILE).exists() and pretrained.exists()):
        raise TrainerError(f"{run_directory} lacks the {RUN_FILE} or the checkpoint that `reproduce` wrote")
    preset = PRESETS[json.loads((run_directory / RUN_FILE).read_bytes())["preset"]]
    paths = {split: data_directory / name for split, name in FILE_NAMES.items()}
    examples = {split: read_examples(path) for split, path in paths.items()}
    claim_directory(
        output_directory, {"inputs": [*map(_hash_file, [pretrained / WEIGHTS_NAME, *paths.values()])]}
    )

    results: dict[str, dict[str, dict[str, float]]] = {name: {} for name in task_names or TASKS}
    for name, start in product(results, ("pretrained", "random")):
        torch.manual_seed(0)
        network = Seq2SeqNetwork(encoder, preset.get_spec(model_directory.name).shape, preset.dropout)
        if start == "pretrained":
            load_weights(network, pretrained)
        task = TASKS[name](network, encoder)
        validation = islice(_iter_batches(examples["validation"], 0), _VALIDATION_BATCH_COUNT)
        metrics = train(
            task,
            task.compute_loss,
            lambda skip, task=task: map(task.collate, _iter_batches(examples["train"], skip)),  # type: ignore[misc]
            preset.fine_tuning,
            output_directory / "checkpoints" / f"{name}-{start}",
            validation=[*map(task.collate, validation)],
            precision=precision,
        )
        scores = np.array(task.to(create_accelerator().device).score_examples(examples["test"]))
        error = float(scores.std() / len(scores) ** 0.5)
        results[name][start] = {"score": float(scores.mean()), "standard_error": error, **metrics}
    report = _format_report(results, len(examples["test"]))
    (output_directory / "figures.json").write_text(json.dumps(results, indent=1), encoding="utf-8")
    (output_directory / "report.md").write_text(report, encoding="utf-8")
    print(report, end="")


def _iter_batches(examples: Sequence[Example], skip_count: int) -> Iterator[Sequence[Example]]:
    """Yield batches endlessly, shuffled anew for each epoch, after the first `skip_count`."""
    epochs = (Random(epoch).sample(examples, len(examples)) for epoch in count())
    return islice(
        (b for epoch in epochs for b in batched(epoch, _BATCH_SIZE, strict=False)), skip_count, None
    )


def _hash_file(path: Path) -> str:
    with path.open("rb") as stream:
        return file_digest(stream, "sha256").hexdigest()


def _format_report(results: dict[str, dict[str, dict[str, float]]], test_count: int) -> str:
    rows = []
    for name, runs in results.items():
        title, places, published = _REPORT_ROWS[name]
        cells = (f"{run['score']:.{places}f} ± {run['standard_error']:.{places}f}" for run in runs.values())
        rows.append([title, *cells, published])
    return (
        f"# Transfer\n\nMeans and standard errors over {test_count:,} test examples. "
        "The published figures are the full-size uni-decoder's, on CodeXGLUE.\n\n"
        f"{format_table(['Task', 'Pretrained start', 'Random start', 'Published'], rows)}\n"
    )
