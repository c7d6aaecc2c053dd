"""Build the replacement edits from a prediction."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from ..analysis.placeholders import contains_placeholder
from ..analysis.samples import get_assigned_value, is_constructor_call
from ..analysis.slots import Slot, SlotKind
from ..analysis.snippet import Snippet, Variable
from ..prediction.predictor import CandidateDistribution, Prediction
from .assignment import NO_NAME, assign_one_to_one, compute_joint_confidence
from .candidates import classify_wiring, filter_distributions
from .clashes import must_be_renamed
from .edit import Edit, Kind, Option
from .evidence import find_existing_setup
from .fresh_names import choose_fresh_names
from .reasons import explain_wiring
from .risks import RiskChecker

_MAX_OPTIONS = 5
_MIN_EDIT_CONFIDENCE = 0.15
_SETUP_CONFIDENCE = 0.95
_MIN_OPTION_CONFIDENCE = 0.01
_KINDS_BY_SLOT_KIND = {SlotKind.KEY: Kind.KEY, SlotKind.LITERAL: Kind.LITERAL}
_REASONS = {
    Kind.RESULT: "Later code reads it, and nothing defines it",
    Kind.TOY: "It replaces the sample data",
    Kind.CLASH: "It would overwrite your {}, which is still needed",
    Kind.NEW: "A new variable",
}

type _Offer = tuple[Kind, Option]


def build_replacements(snippet: Snippet, prediction: Prediction) -> tuple[list[Edit], float]:
    """Return an edit for each slot that has something to decide, and their joint confidence."""
    distributions = {distribution.slot.text: distribution for distribution in prediction.distributions}
    filtered = filter_distributions(snippet, distributions)
    marginals = dict(zip(filtered, assign_one_to_one([*filtered.values()]), strict=True))
    risk_checker = RiskChecker(snippet)
    offers = {t: [*_offer_wirings(snippet, t, marginals[t], distributions, risk_checker)] for t in marginals}

    fresh_probabilities = {
        snippet.variables[text]: _compute_fresh_probability(snippet, text, marginal, offers[text])
        for text, marginal in marginals.items()
        if NO_NAME in marginal
    }
    fresh_names = choose_fresh_names(
        snippet,
        [
            v
            for v, p in fresh_probabilities.items()
            if p >= _MIN_EDIT_CONFIDENCE or must_be_renamed(snippet, v)
        ],
        lambda variable: prediction.suggest_names(distributions[variable.name].slot),
        {max(marginal, key=marginal.__getitem__) for marginal in marginals.values()},
    )
    for variable, names in fresh_names.items():
        offers[variable.name] += _offer_fresh_names(snippet, variable, fresh_probabilities[variable], names)

    edits = [
        edit for text in offers if (edit := _build_edit(snippet, distributions[text].slot, offers[text]))
    ]
    for name, variable in snippet.replaceable.items():
        if not variable.occurrences and snippet.is_unresolved(variable):  # Only a string reads it.
            edits.append(Edit(name, Kind.INPUT, name, tuple(variable.string_spans), (), True, slot=name))
    return sorted(edits, key=lambda edit: edit.spans), compute_joint_confidence([*marginals.values()])


def add_options(edits: Iterable[Edit], extra_edits: Iterable[Edit]) -> list[Edit]:
    """Merge each of `extra_edits` into the edit of its slot, if any. Its options replace their namesakes."""
    by_slot = {edit.slot: edit for edit in edits}
    for extra in extra_edits:
        edit = by_slot.setdefault(extra.slot, extra)
        options = {option.name: option for option in (*edit.options, *extra.options)}.values()
        ranked = tuple(sorted(options, key=lambda option: -option.confidence))
        is_new_best = ranked[0].name not in (option.name for option in edit.options)
        kind = extra.kind if is_new_best else edit.kind
        by_slot[extra.slot] = replace(edit, kind=kind, options=ranked, default=edit.default or extra.default)
    return [*by_slot.values()]


def _offer_wirings(
    snippet: Snippet,
    text: str,
    marginal: Mapping[str, float],
    distributions: Mapping[str, CandidateDistribution],
    risk_checker: RiskChecker,
) -> Iterator[_Offer]:
    variable = snippet.replaceable[text]
    if existing := find_existing_setup(snippet, variable):
        yield Kind.TOY, Option(existing, _SETUP_CONFIDENCE, f"Your code already creates {existing}")
        return
    probabilities = {new_text: p for new_text, p in marginal.items() if new_text not in (text, NO_NAME)}
    if variable.sample and text in distributions[text].probabilities:
        probabilities[text] = _compute_namesake_probability(snippet, variable, distributions)
    for new_text, probability in probabilities.items():
        is_listed = probability >= _MIN_OPTION_CONFIDENCE or snippet.is_anonymized
        if is_listed and (kind := classify_wiring(snippet, distributions[text].slot, new_text)):
            risk = risk_checker.find_risk(variable, kind, new_text)
            reason = risk or _REASONS.get(kind) or explain_wiring(snippet, variable, new_text)
            yield kind, Option(new_text, probability, reason, needs_confirmation=bool(risk))


def _compute_namesake_probability(
    snippet: Snippet, variable: Variable, distributions: Mapping[str, CandidateDistribution]
) -> float:
    """Return the probability that `data = [1, 2]` is sample data for the user's own `data`.

    The variable's slot cannot tell that from an intended reassignment. The literal's slot can.
    """
    assert variable.sample
    name = variable.name
    probability = distributions[name].probabilities[name]
    if is_constructor_call(snippet.analysis, get_assigned_value(variable.sample)):
        return probability
    parts = (distributions[slot.text] for slot in snippet.literals_by_sample.get(variable, ()))
    return min(probability, max((part.probabilities.get(name, 0) for part in parts), default=0))


def _compute_fresh_probability(
    snippet: Snippet, text: str, marginal: Mapping[str, float], wirings: list[_Offer]
) -> float:
    """Return the probability that the variable needs a fresh name. A clash remains unless it is wired."""
    if snippet.is_anonymized:
        return marginal[NO_NAME]
    wired = max((option.confidence for _, option in wirings if not option.needs_confirmation), default=0)
    unless_wired = marginal[NO_NAME] / (marginal[NO_NAME] + marginal[text])
    return min(unless_wired, 1 - wired) if wired > 0.5 else unless_wired


def _offer_fresh_names(
    snippet: Snippet, variable: Variable, probability: float, names: Mapping[str, float]
) -> list[_Offer]:
    kind = Kind.NEW if snippet.is_anonymized else Kind.CLASH
    # Any fresh name resolves a clash, so the best one has the whole probability that one is needed.
    best = 1 if snippet.is_anonymized else max(names.values())
    reason = _REASONS[kind].format(variable.name)
    return [(kind, Option(name, p / best * probability, reason, is_fresh=True)) for name, p in names.items()]


def _build_edit(snippet: Snippet, slot: Slot, offers: list[_Offer]) -> Edit | None:
    variable = snippet.replaceable[slot.text]
    offers = sorted(offers, key=lambda offer: -offer[1].confidence)
    options = tuple(option for _, option in offers[:_MAX_OPTIONS])
    if slot.is_literal:
        is_unresolved = snippet.is_placeholder(slot) or contains_placeholder(slot)
    else:
        is_unresolved = snippet.is_unresolved(variable)
    fresh_names = (option.name for kind, option in offers if kind is Kind.CLASH)
    default = must_be_renamed(snippet, variable) and next(fresh_names, False)
    is_likely = bool(options) and options[0].confidence >= _MIN_EDIT_CONFIDENCE
    if not (is_unresolved or is_likely or default or snippet.is_anonymized):
        return None
    kind = offers[0][0] if offers else _KINDS_BY_SLOT_KIND.get(slot.kind, Kind.INPUT)
    identifier = old = slot.text
    if any(option.name == slot.text for option in options):  # Mapping a name to itself would mean "keep".
        identifier, old = f"sample:{slot.text}", f"{slot.text} = …"
    spans = tuple(sorted(slot.spans))
    return Edit(identifier, kind, old, spans, options, is_unresolved, default, slot=slot.text)
