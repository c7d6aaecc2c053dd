"""Format the results as Markdown, and write them to the manual."""

import os
import platform
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from adaptivepaste_trainer.markdown import format_table

from . import paper
from .cases import LONG_SNIPPET, MAX_FILE, MAX_SNIPPET, SIZES, TYPICAL
from .commands import ADAPT
from .python_api import COLD
from .timing import Run

_MANUAL = Path(__file__).parents[1] / "docs" / "benchmarks.md"
_START_MARKER, _END_MARKER = "<!-- results -->", "<!-- /results -->"
_INTERFACES = ("call", "adapt", "batch", "lsp", "tray")
_REQUIRED_SPEEDUP, _GOAL_SPEEDUP = 10, 30
# The description, part, label and size, then the required and the goal milliseconds.
_TIME_TARGETS = (
    ("Proposal, 1,000 + 6 lines", "call", COLD, TYPICAL, 250, 100),
    ("Proposal, 60-line snippet", "call", COLD, LONG_SNIPPET, 1000, 300),
    ("Proposal, 100,000-line file", "large", COLD, MAX_FILE, 2000, 500),
    ("Proposal, 5,000-line snippet", "large", COLD, MAX_SNIPPET, 3000, 1000),
    ("Cold `adapt --quick`", "adapt", ADAPT, TYPICAL, 400, 200),
)

type Results = Mapping[str, Run]
"""By the name of the part."""


def format_report(results: Results, load_average: float) -> str:
    sizes = [f"{size.file_lines:,} + {size.snippet_lines}" for size in SIZES]
    findings = [finding for run in results.values() for finding in run.findings.items()]
    sections = [
        _describe_machine(load_average),
        format_table(["Target", "Measured", "Required", "Goal", "Result"], [*_iter_target_rows(results)]),
        format_table(["Median ms, by file + snippet lines", *sizes, "Peak MB"], [*_iter_time_rows(results)]),
        format_table(["Measurement", "Result"], findings),
    ]
    return "\n\n".join(filter(None, sections))


def write_report(report: str) -> None:
    before, rest = _MANUAL.read_text(encoding="utf-8").split(_START_MARKER)
    after = rest[rest.index(_END_MARKER) :]
    _MANUAL.write_text(f"{before}{_START_MARKER}\n{report}\n{after}", encoding="utf-8")


def _format_number(value: float) -> str:
    return f"{value:,.1f}" if value < 10 else f"{value:,.0f}"


def _format_result(meets_requirement: bool, meets_goal: bool) -> str:
    return "Goal met" if meets_goal else "Met" if meets_requirement else "**Missed**"


def _describe_machine(load_average: float) -> str:
    match = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (
        f"Measured on {os.process_cpu_count()} cores of {match[1] if match else platform.machine()} with "
        f"Python {platform.python_version()}. The load average at the start was {load_average:.1f}."
    )


def _iter_target_rows(results: Results) -> Iterator[list[str]]:
    if {"call", "paper"} <= results.keys():
        for token_count, label in paper.LABELS.items():
            baseline = results["paper"].get_median(label, TYPICAL)
            speedup = baseline / results["call"].get_median(COLD, TYPICAL)
            yield [
                f"Speedup over the paper's model on {token_count:,} tokens ({_format_number(baseline)} ms)",
                f"{speedup:.1f} times",
                f"{_REQUIRED_SPEEDUP} times",
                f"{_GOAL_SPEEDUP} times",
                _format_result(speedup >= _REQUIRED_SPEEDUP, speedup >= _GOAL_SPEEDUP),
            ]
    for description, part, label, size, required, goal in _TIME_TARGETS:
        if part in results:
            measured = results[part].get_median(label, size)
            times = [f"{_format_number(value)} ms" for value in (measured, required, goal)]
            yield [description, *times, _format_result(measured <= required, measured <= goal)]


def _iter_time_rows(results: Results) -> Iterator[list[str]]:
    for part in filter(results.__contains__, _INTERFACES):
        run = results[part]
        megabytes = run.own_megabytes if part == "call" else run.child_megabytes
        for label in run.milliseconds:
            yield [label, *map(_format_number, [*(run.get_median(label, size) for size in SIZES), megabytes])]
