"""The paper's first two tables and its threshold plots."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from ..evaluation.masked_cuts import (
    Outcome,
    Outcomes,
    compute_metrics,
    format_metrics,
    list_cuts,
    list_variables,
)
from ..markdown import format_table

THRESHOLDS = np.linspace(0.7, 0.985, 20)

_SNIPPET_COLUMNS = {"accuracy": "Exact", "valid_paste": "ValidPaste"}
_VARIABLE_COLUMNS = {
    "bound_acc": "Bound",
    "free_acc": "Free",
    "bound_category": "Category right, bound",
    "free_category": "Category right, free",
    "free_f1": "Free F1",
}
# From Liu et al., 2022, in the order of the columns above.
_PUBLISHED = {
    "mlm": (22.5, 29.7),
    "dobf": (22.3, 34.7),
    "uni-decoder": (67.8, 83.9, 89.9, 45.4, 96.7, 91.5, 51.6),
    "multi-decoder": (63.9, 79.0, 88.3, 41.7, 97.1, 88.1, 48.4),
}
_MIN_PLOTTED_VARIABLES = 20


def write_report(
    outcomes: Mapping[str, Outcomes], training: Mapping[str, dict[str, float]], directory: Path
) -> str:
    """Write `report.md`, `thresholds.png` and `figures.json`, and return the text of the first."""
    variables = {model: list_variables(outcomes[model]) for model in outcomes}
    metrics = {model: compute_metrics(list_cuts(outcomes[model])) for model in outcomes}
    _plot_thresholds(variables, directory / "thresholds.png")
    details = {
        model: {
            "figures": format_metrics(outcomes[model]),
            "thresholds": sweep_thresholds(variables[model]),
            "training": training.get(model),
        }
        for model in outcomes
    }
    (directory / "figures.json").write_text(json.dumps(details, indent=1), encoding="utf-8")

    cut_count, variable_count = len(list_cuts(outcomes["shipped"])), len(variables["shipped"])
    bound_fraction = np.mean([variable.is_bound for variable in variables["shipped"]])
    cost_keys = ("parameters", "samples", "minutes", "cpu_minutes")
    costs = ([_get_title(model), *(f"{run[key]:,}" for key in cost_keys)] for model, run in training.items())
    parts = [
        "# Reproduction",
        f"Percentages on {cut_count:,} cuts from {len(outcomes['shipped'])} test repositories, "
        f"with {variable_count:,} variables, of which {bound_fraction:.1%} are bound. "
        "In brackets are the published figures, on the paper's own data.",
        "## Whole snippets",
        _format_scores(metrics, _SNIPPET_COLUMNS),
        "## Bound and free variables",
        _format_scores(metrics, _VARIABLE_COLUMNS),
        "## Thresholds",
        "![Accuracy against the share of variables that keep a suggestion](thresholds.png)",
        "## Training",
        format_table(["Model", "Parameters", "Samples read", "Minutes", "CPU minutes"], costs),
    ]
    text = "\n\n".join(parts) + "\n"
    (directory / "report.md").write_text(text, encoding="utf-8")
    return text


def sweep_thresholds(variables: Sequence[Outcome]) -> list[dict[str, float]]:
    """Return the count and the accuracy of the variables at or above each threshold that any reaches."""
    kept = {float(t): [v.is_correct for v in variables if v.confidence >= t] for t in THRESHOLDS}
    return [
        {"threshold": round(t, 3), "kept": len(flags), "accuracy": round(100 * sum(flags) / len(flags), 1)}
        for t, flags in kept.items()
        if flags
    ]


def _get_title(model: str) -> str:
    return model.upper() if model in ("mlm", "dobf") else model.capitalize()


def _format_scores(metrics: Mapping[str, dict[str, float]], columns: Mapping[str, str]) -> str:
    def format_cell(model: str, name: str) -> str:
        published = dict(zip(_SNIPPET_COLUMNS | _VARIABLE_COLUMNS, _PUBLISHED.get(model, ()), strict=False))
        measured = f"{metrics[model][name]:.1f}" if name in metrics[model] else "none"
        return f"{measured} ({published[name]})" if name in published else measured

    rows = ([_get_title(model), *(format_cell(model, name) for name in columns)] for model in metrics)
    return format_table(["Model", *columns.values()], rows)


def _plot_thresholds(variables: Mapping[str, list[Outcome]], path: Path) -> None:
    figure = Figure(figsize=(10, 3.8), layout="constrained")
    panels = {"All variables": {True, False}, "Bound": {True}, "Free": {False}}
    for axes, (title, kinds) in zip(figure.subplots(1, 3, sharey=True), panels.items(), strict=True):
        for model, outcomes in variables.items():
            selected = [outcome for outcome in outcomes if outcome.is_bound in kinds]
            points = [
                point for point in sweep_thresholds(selected) if point["kept"] >= _MIN_PLOTTED_VARIABLES
            ]
            coverages = [100 * point["kept"] / len(selected) for point in points]
            axes.plot(coverages, [point["accuracy"] for point in points], ".-", label=_get_title(model))
        axes.set(title=title, xlim=(0, 100))
        axes.grid(alpha=0.3)
    figure.supxlabel("Variables that keep a suggestion (%), at thresholds from 0.985 to 0.7", size=10)
    figure.supylabel("Exact match (%)", size=10)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right upper")
    figure.savefig(path, dpi=110)
