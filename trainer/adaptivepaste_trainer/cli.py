"""The `adaptivepaste-train` command."""

import argparse
import logging
import sys
from collections.abc import Sequence
from pathlib import Path

from adaptivepaste_engine import Refusal

from . import corpus, recipe
from .errors import TrainerError
from .paper.presets import PRESETS as PAPER_PRESETS


def _create_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="adaptivepaste-train", description="Reproduce the shipped models, and those of the paper."
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add_command(name: str, summary: str, **directories: str) -> argparse.ArgumentParser:
        """Each of `directories` becomes a required option, with its value as the help text."""
        command = commands.add_parser(name, help=summary, description=summary)
        for option, text in directories.items():
            command.add_argument(f"--{option}", type=Path, required=True, metavar="DIR", help=text)
        return command

    summaries = {name: summary for name, (_, summary) in recipe.STAGES.items()}
    for name, summary in ({"all": f"run {', '.join(summaries)}, in that order"} | summaries).items():
        stage = add_command(name, summary)
        stage.add_argument("--work", type=Path, default=Path("runs"), metavar="DIR", help="default: runs")
        stage.add_argument("--preset", choices=recipe.PRESETS, default="shipped")
        stage.add_argument("--manifest", type=Path, default=corpus.MANIFEST, metavar="FILE")
        stage.add_argument(
            "--git-dirs", type=Path, metavar="DIR", help="read OWNER+NAME git directories here; clone none"
        )
    survey = add_command("survey", "write a manifest for a directory of OWNER+NAME git directories")
    survey.add_argument("git_dirs", type=Path)
    survey.add_argument("manifest", type=Path)

    corpus_help, output_help = "the output of the corpus stage", "new, empty, or a run to resume"
    reproduce = add_command(
        "reproduce", "train and score the paper's models and baselines", corpus=corpus_help, out=output_help
    )
    reproduce.add_argument("--preset", choices=PAPER_PRESETS, required=True)
    models = ("uni-decoder", "multi-decoder", "dobf", "mlm")
    reproduce.add_argument("--only", nargs="+", choices=models, help="train and export these, with no report")
    add_command(
        "docstrings",
        "write the corpus's documented functions in CodeXGLUE's format",
        corpus=corpus_help,
        out="receives train.jsonl, valid.jsonl and test.jsonl",
    )
    finetune = add_command(
        "finetune",
        "fine-tune for code summarization and code search, from a pretrained start and a random one",
        model="the uni-decoder, multi-decoder or dobf directory in the output of reproduce",
        data="holds train.jsonl, valid.jsonl and test.jsonl",
        out=output_help,
    )
    finetune.add_argument("--only", nargs="+", choices=("summarization", "search"), help="default: both")
    for command in (reproduce, finetune):
        precisions = ("float32", "bfloat16", "float16")
        command.add_argument("--precision", choices=precisions, help="default: the device's fastest")
    return parser


def _run_command(options: argparse.Namespace) -> None:
    match options.command:
        case "survey":
            corpus.survey_repositories(options.git_dirs, options.manifest)
        case "reproduce":
            from .paper.reproduce import reproduce_paper

            reproduce_paper(options.preset, options.corpus, options.out, options.only, options.precision)
        case "docstrings":
            from .transfer.dataset import write_dataset

            recipe.print_metrics(write_dataset(options.corpus, options.out))
        case "finetune":
            from .transfer.finetune import finetune_model

            finetune_model(options.model, options.data, options.out, options.only, options.precision)
        case name:
            run = recipe.Run(options.work, options.preset, options.manifest, options.git_dirs)
            for run_stage, _ in recipe.STAGES.values() if name == "all" else [recipe.STAGES[name]]:
                run_stage(run)


def main(arguments: Sequence[str] | None = None) -> int:
    options = _create_parser().parse_args(arguments)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("adaptivepaste_trainer").setLevel(logging.INFO)
    try:
        _run_command(options)
    except ModuleNotFoundError as error:
        message = f"{error.name} is missing: install the train extra, with pip install '.[train]'"
    except FileNotFoundError as error:
        message = f"{error.filename} is missing: run the earlier stages first"
    except (TrainerError, Refusal, OSError) as error:
        message = str(error)
    except KeyboardInterrupt:
        return 130
    else:
        return 0
    print(f"adaptivepaste-train: {message}", file=sys.stderr)
    return 1
