"""The paper's uni-decoder or multi-decoder as a `Predictor`. This import path is public."""

from collections.abc import Sequence
from pathlib import Path

from ..analysis.context import Context, File, Hole
from ..analysis.scopes import Analysis, Occurrence
from ..analysis.snippet import Snippet, Variable
from ..errors import LimitExceededError
from ..paste import TextEdit, apply_edits
from ..prediction.paper.seq2seq import MASK_COUNT, Seq2Seq, Suggestion
from ..prediction.predictor import CandidateDistribution, Prediction, Query
from ..prediction.runtime import Device
from ..text.words import format_mask


class PaperPredictor:
    def __init__(self, directory: Path, device: Device = "cpu") -> None:
        """Raise Refusal unless `adaptivepaste-train reproduce` exported `directory`."""
        self._model = Seq2Seq(directory, device)

    def predict(self, query: Query) -> Prediction:
        snippet = Snippet(query.snippet, Context(File(query.file), Hole.from_cursor(query.cursor)), (), False)
        variables = [snippet.variables[slot.text] for slot in query.slots if slot.text in snippet.variables]
        variables = [variable for variable in variables if variable.spans and _may_change(snippet, variable)]
        suggestions = self._suggest_names(query, variables) if variables else {}
        distributions = []
        for slot in query.slots:
            name, confidence = suggestions.get(slot.text, ("", 0))
            probabilities = {name: confidence} if name and snippet.context.find_symbol(name) else {}
            distributions.append(CandidateDistribution(slot, probabilities, 1 - sum(probabilities.values())))
        return Prediction(
            distributions, lambda s: dict([suggestions[s.text]] if s.text in suggestions else [])
        )

    def warm(self, file: Analysis, cursor: Occurrence, inherited_attributes: Sequence[str] = ()) -> None:
        """The model reads the file together with the snippet, so there is nothing to precompute."""

    def _suggest_names(self, query: Query, variables: list[Variable]) -> dict[str, Suggestion]:
        if len(variables) > MASK_COUNT:
            raise LimitExceededError(
                f"The snippet has too many names for this predictor, which takes {MASK_COUNT}."
            )
        masks = {v: format_mask(n) for n, v in enumerate(sorted(variables, key=lambda v: min(v.spans)))}
        code = apply_edits(query.snippet.text, [TextEdit(*s, masks[v]) for v in variables for s in v.spans])
        text, placeholder = query.file.text, query.cursor.link.parent or query.cursor.link
        above, below = text[: query.cursor.start], text[placeholder.node.end_byte :]
        tokens = self._model.input_encoder.encode_paste(above, code, below)
        suggestions = self._model.suggest_names(tokens, [*masks.values()])
        return {variable.name: suggestion for variable, suggestion in zip(masks, suggestions, strict=True)}


def _may_change(snippet: Snippet, variable: Variable) -> bool:
    """Return whether `variable` is masked. The others keep their names, as context for the model."""
    if snippet.is_anonymized or snippet.is_undefined(variable) or snippet.find_overwritten(variable):
        return True
    symbol = snippet.context.find_symbol(variable.name)
    if variable.needs_value or variable.name == "_" or (symbol and snippet.flow.is_expected(symbol)):
        return False
    return variable.sample is not None or bool(snippet.expected_names - snippet.variables.keys())
