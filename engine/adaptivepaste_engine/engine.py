"""The entry point that the tray, the command line and the language server share."""

from functools import cache
from pathlib import Path

from tree_sitter import Node

from adaptivepaste_resources import ROOT

from .edits.function_names import suggest_function_names
from .edits.patches import build_patches
from .edits.preparation import PreparedPaste, analyze_file, prepare_paste
from .edits.proposal import Proposal, Thresholds
from .edits.rendering import Adaptation, validate_paste
from .edits.replacements import add_options, build_replacements
from .paste import Paste
from .placement.site import locate_site
from .prediction.code2vec.model import Code2Vec
from .prediction.code2vec.paths import Function
from .prediction.predictor import Prediction, Predictor, Query
from .prediction.wiring.predictor import WiringPredictor
from .project import find_inherited_attributes, warm_project
from .text.files import check_python_source

MODELS = ROOT / "models"


class Engine:
    """`propose` may run on one thread while `warm` runs on another."""

    def __init__(self, *, models: Path = MODELS, predictor: Predictor | None = None) -> None:
        self.predictor = predictor
        """Used instead of the default predictor, unless it is None."""
        self._load_default_predictor = cache(lambda: WiringPredictor(models))
        self._load_code2vec = cache(lambda: Code2Vec(models / "code2vec.onnx"))

    def propose(self, paste: Paste) -> Proposal:
        """Return the edits that adapt `paste`.

        Raises Refusal if the snippet is not Python, exceeds a limit or cannot be inserted at the cursor.
        """
        check_python_source(paste.source, paste.path)
        prepared = prepare_paste(paste)
        if not prepared.site.inline:
            validate_paste(prepared)
        proposal = self._build_proposal(prepared, self._get_predictor().predict(_make_query(prepared)))
        if prepared.site.inline:  # Inside a statement, a snippet may fit only with its default edits.
            proposal.render({})
        return proposal

    def warm(self, source: str, line: int, column: int | None = None, path: Path | None = None) -> None:
        """Read the file, and start reading the project at `path`, before anything is copied."""
        site = locate_site(Paste(source, "", line, column))
        if path:
            warm_project(path)
        file, cursor = analyze_file(site)
        self._get_predictor().warm(file, cursor, find_inherited_attributes(path, file, cursor))

    def _get_predictor(self) -> Predictor:
        return self.predictor or self._load_default_predictor()

    def _predict_function_names(self, code: str, definition: Node) -> dict[str, float]:
        return self._load_code2vec().predict_names(Function(code, definition)).names

    def _build_proposal(self, prepared: PreparedPaste, prediction: Prediction) -> Proposal:
        rows, confidence = build_replacements(prepared.snippet, prediction)
        rows = add_options(rows, [*suggest_function_names(prepared.snippet, self._predict_function_names)])
        patches = build_patches(prepared, rows)
        rows = add_options(rows, [patch.edit for patch in patches if patch.edit.slot])
        return Proposal(prepared, tuple(rows), tuple(p for p in patches if not p.edit.slot), confidence)


def adapt(
    source: str, snippet: str, line: int, column: int | None = None, *, threshold: float | None = None
) -> Adaptation:
    """Paste `snippet` into `source` at the cursor, wired to the names there.

    >>> source = "def greet(names):\\n    \\n"
    >>> adapt(source, "print(', '.join(my_list))", line=2, column=5).code
    "print(', '.join(names))\\n"

    Replacements below `threshold` are not applied. Raises Refusal if nothing can be pasted.
    Use `Engine` to see confidences and alternatives.
    """
    proposal = _get_shared_engine().propose(Paste(source, snippet, line, column))
    return proposal.render(proposal.choose(None if threshold is None else Thresholds(threshold, threshold)))


def _make_query(prepared: PreparedPaste) -> Query:
    snippet = prepared.snippet
    return Query(
        prepared.file, prepared.cursor, snippet.analysis, snippet.slots, snippet.inherited_attributes
    )


@cache
def _get_shared_engine() -> Engine:
    return Engine()
