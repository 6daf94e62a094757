"""A run as a chart."""

from __future__ import annotations

import io
from collections.abc import Callable
from typing import Any

from suite.report import Result, amount, contested, heading, ours, sorts_of, speed_up

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#777777")


def _by_size(axes: Any, kernel: str, variants: dict[str, list[Result]]) -> None:
    """Each variant's worst speed-up at each size."""
    styles = ((colour, marker) for marker in ".x" for colour in _COLOURS)
    for (colour, marker), (variant, results) in zip(styles, variants.items()):
        counts = sorted({r["count"] for r in results})
        worst = [min(speed_up(r) for r in results if r["count"] == count) for count in counts]
        axes.plot(counts, worst, marker=marker, color=colour, label=variant)
    axes.axhline(1, color="black", linewidth=1)
    axes.set_title(f"{kernel}, with the worst keys", fontsize=10)
    axes.set(xscale="log", xlabel="items", ylabel="speed-up")
    axes.set_yscale("log", base=2)
    axes.yaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_major_formatter(lambda count, _: amount(count))
    axes.tick_params(which="minor", labelbottom=False)
    axes.grid(color="#dddddd")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=9)


def _by_floor(axes: Any, results: list[Result]) -> None:
    """A row for each case, with each time as a multiple of the memory floor."""
    series: dict[str, tuple[str, str, Callable[[Result], Any]]] = {
        "fastest peer": ("#777777", "s", lambda r: min(r["peers"].values(), default=None)),
        "Triarch": ("#0072b2", "o", ours),
        "Triarch, ScatterPlan": ("#d55e00", "D", lambda r: r["triarch"].get("C, planned")),
    }
    for label, (colour, marker, time_of) in series.items():
        points = [(time_of(r) / r["floor_ms"], y) for y, r in enumerate(results) if time_of(r)]
        axes.plot([x for x, _ in points], [y for _, y in points], marker, color=colour, label=label)
    axes.axvline(1, color="black", linewidth=1, label="memory floor")
    axes.set(xscale="log", xlabel="time / memory floor (less is faster)")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set_yticks(range(len(results)), [f"{r['kernel']}: {r['data']}" for r in results])
    axes.invert_yaxis()
    axes.grid(axis="y", color="#dddddd")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=9)


def plot(run: dict[str, Any], file_format: str) -> bytes:
    import matplotlib
    from matplotlib.figure import Figure

    kernels: dict[str, dict[str, list[Result]]] = {}
    for (kernel, variant), results in sorts_of(run).items():
        if usual := contested(results):
            kernels.setdefault(kernel, {})[variant] = usual
    others = sorted((r for r in run["results"] if "keys" not in r), key=lambda r: r["kernel"])
    heights = [max(2.7, 0.6 + 0.2 * len(variants)) for variants in kernels.values()]
    heights += [1.2 + 0.26 * len(others)] * bool(others)

    figure = Figure(figsize=(9, 0.5 + sum(heights)), layout="constrained")
    figure.suptitle(heading(run), fontsize=11)
    if heights:
        panels = figure.subfigures(len(heights), 1, squeeze=False, height_ratios=heights)[:, 0]
        for panel, (kernel, variants) in zip(panels, kernels.items()):
            _by_size(panel.add_subplot(), kernel, variants)
        if others:
            _by_floor(panels[-1].add_subplot(), others)
    image = io.BytesIO()
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "triarch"}):
        undated = {"Date": None} if file_format == "svg" else None
        figure.savefig(image, format=file_format, metadata=undated)
    return image.getvalue()
