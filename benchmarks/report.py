"""Printing figures as Markdown tables."""

from collections.abc import Iterable, Mapping, Sequence

from .workloads import LIBRARIES

missed: list[str] = []
"""The rows whose target was not met."""


def heading(*columns: str) -> None:
    print(f"\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}", flush=True)


def row(cells: Iterable[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def against(work: str, figure: float, target: float, digits: int = 2) -> Sequence[str]:
    """The cells of a figure and of the most that it may be."""
    if figure > target:
        missed.append(work)
    return f"{figure:,.{digits}f}", f"{target:,}{' (missed)' if figure > target else ''}"


def ratio_heading(title: str) -> None:
    heading(title, "`_pb2`", "orbuilder", "Target", *list(LIBRARIES)[2:])


def ratio_row(work: str, base: str, ratios: Mapping[str, float], target: float) -> None:
    peers = (f"{ratios[name]:.2f}" if name in ratios else "" for name in list(LIBRARIES)[2:])
    row((work, base, *against(work, ratios["orbuilder"], target), *peers))
