"""Printing figures as Markdown tables."""

from collections.abc import Iterable, Mapping

from .workloads import LIBRARIES

exceeded: list[str] = []
"""The rows that are over their limit, which only `--check` reports."""


def heading(*columns: str) -> None:
    print(f"\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}", flush=True)


def row(cells: Iterable[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def limited(work: str, figure: float, limit: float | None, digits: int = 2) -> str:
    """The cell of a figure, which is noted if it is over its limit."""
    if limit is not None and figure > limit:
        exceeded.append(f"{work}: {figure:,.{digits}f} is over {limit:,}")
    return f"{figure:,.{digits}f}"


def ratio_heading(title: str) -> None:
    heading(title, "`_pb2`", *list(LIBRARIES)[1:])


def ratio_row(work: str, base: str, ratios: Mapping[str, float], limit: float | None) -> None:
    peers = (f"{ratios[name]:.2f}" if name in ratios else "" for name in list(LIBRARIES)[2:])
    row((work, base, limited(work, ratios["orbuilder"], limit), *peers))
