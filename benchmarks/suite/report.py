"""Results as a table and as a plot. A result is an entry of the JSON file's "results"."""

from __future__ import annotations

import io
from collections.abc import Callable
from typing import Any

Result = dict[str, Any]


def amount(count: int) -> str:
    return f"{count / 1e6:g} M" if count >= 1e6 else f"{count:,}"


def heading(run: dict[str, Any]) -> str:
    return f"{run['device']} ({run['backend']}), which copies at {run['copy_gb_per_s']:,.0f} GB/s"


def table(result: Result) -> str:
    floor, best = result["floor_ms"], min(result["peers"].values(), default=None)
    lines = [
        f"{result['kernel'] + ': ' + result['data']:<38}{'ms':>10}{'/ floor':>10}{'speed-up':>10}"
    ]
    for name, ms in result["triarch"].items():
        lead = f"{best / ms:>10.2f}" if best else ""
        lines.append(f"  {'Triarch from ' + name:<36}{ms:>10.3f}{ms / floor:>10.2f}{lead}")
    for name, ms in {**result["peers"], "memory floor": floor}.items():
        lines.append(f"  {name:<36}{ms:>10.3f}{ms / floor:>10.2f}")
    return "\n".join(lines)


def plot(run: dict[str, Any], file_format: str) -> bytes:
    """A row for each case, with each time as a multiple of the memory floor."""
    import matplotlib
    from matplotlib.figure import Figure

    results = sorted(run["results"], key=lambda result: result["kernel"])
    figure = Figure(figsize=(8.5, 1.5 + 0.3 * len(results)), layout="constrained")
    axes = figure.add_subplot()
    series: dict[str, tuple[str, str, Callable[[Result], Any]]] = {
        "fastest peer": ("#777777", "s", lambda r: min(r["peers"].values(), default=None)),
        "Triarch": ("#0072b2", "o", lambda r: next(iter(r["triarch"].values()))),
        "Triarch, ScatterPlan": ("#d55e00", "D", lambda r: r["triarch"].get("C, planned")),
    }
    for label, (colour, marker, time_of) in series.items():
        points = [(time_of(r) / r["floor_ms"], y) for y, r in enumerate(results) if time_of(r)]
        axes.plot([x for x, _ in points], [y for _, y in points], marker, color=colour, label=label)
    axes.axvline(1, color="black", linewidth=1, label="memory floor")
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set_xlabel("time / memory floor (less is faster)")
    axes.set_yticks(range(len(results)), [f"{r['kernel']}: {r['data']}" for r in results])
    axes.invert_yaxis()
    axes.grid(axis="y", color="#dddddd")
    figure.suptitle(heading(run), fontsize=11)
    figure.legend(loc="outside lower center", ncols=4, frameon=False)
    image = io.BytesIO()
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "triarch"}):
        undated = {"Date": None} if file_format == "svg" else None
        figure.savefig(image, format=file_format, metadata=undated)
    return image.getvalue()
