"""Markdown tables for the reports."""

from collections.abc import Iterable, Sequence

from tabulate import tabulate


def format_table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Return an empty string if there are no `rows`."""
    return tabulate(cells, headers, "github", disable_numparse=True) if (cells := [*rows]) else ""
