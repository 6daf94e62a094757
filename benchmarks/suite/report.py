"""A run as Markdown tables. A result is an entry of the JSON file's "results"."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

Result = dict[str, Any]
Sorts = dict[tuple[str, str], list[Result]]

FLOAT_E, DOUBLE_E = "by material, E", "by material, double E"
ADVERSARIES = ("tight-clusters", "many-scales", "periodic")


def amount(count: float) -> str:
    return f"{count / 1e6:g} M" if count >= 1e6 else f"{count:,.0f}"


def heading(run: dict[str, Any]) -> str:
    return f"{run['device']} ({run['backend']}), which copies at {run['copy_gb_per_s']:,.0f} GB/s"


def ours(result: Result) -> float:
    """The time that the speed-up is of."""
    return _ours_beside(result, closest_peer(result) if result["peers"] else "")


def _ours_beside(result: Result, peer: str) -> float:
    """The time from Python beside an array library, and otherwise that from C."""
    times = result["triarch"]
    from_python = peer.startswith(("numpy.", "cupy.", "torch.")) and times.get("Python")
    return float(from_python or next(iter(times.values())))


def lead(result: Result, peer: str) -> float:
    return float(result["peers"][peer] / _ours_beside(result, peer))


def closest_peer(result: Result) -> str:
    return str(min(result["peers"], key=lambda peer: lead(result, peer)))


def speed_up(result: Result) -> float:
    return lead(result, closest_peer(result))


def sorts_of(run: dict[str, Any]) -> Sorts:
    """The results that have keys, by kernel and variant."""
    sorts: Sorts = {}
    for result in run["results"]:
        if "keys" in result:
            sorts.setdefault((result["kernel"], result["variant"]), []).append(result)
    return sorts


def contested(results: list[Result]) -> list[Result]:
    """Those with a peer, and with keys that are not made to hurt."""
    return [r for r in results if r["peers"] and r["keys"] not in ADVERSARIES]


def _table(title: str, columns: str, rows: Iterable[Iterable[Any]]) -> str:
    lines = [" | ".join("" if cell is None else str(cell) for cell in row) for row in rows]
    head = [columns, " | ".join("---" for _ in columns.split("|"))]
    return f"## {title}\n\n" + "".join(f"| {line} |\n" for line in head + lines) if lines else ""


def _ms(time: float | None) -> str:
    return f"{time:.3f}" if time else ""


def _ratio(above: float | None, below: float | None) -> str:
    return f"{above / below:.2f}" if above is not None and below else ""


def _extreme(pick: Any, results: list[Result], value: Callable[[Result], float] = speed_up) -> str:
    found = pick(results, key=value, default=None)
    return f"{value(found):.2f} ({amount(found['count'])}, {found['keys']})" if found else ""


def _extremes(sorts: Sorts, large: int) -> Iterator[list[Any]]:
    for name, results in sorts.items():
        if usual := contested(results):
            from_large = _extreme(min, [r for r in usual if r["count"] >= large])
            fastest = closest_peer(usual[-1])
            yield [*name, fastest, _extreme(min, usual), from_large, _extreme(max, usual)]


def _landmarks(sorts: Sorts, counts: list[int]) -> Iterator[list[Any]]:
    for name, results in sorts.items():
        for r in results:
            if r["count"] in counts and r["keys"] == "uniform":
                peer = r["peers"][closest_peer(r)] if r["peers"] else None
                same_size = [other for other in contested(results) if other["count"] == r["count"]]
                worst = min(same_size, key=speed_up, default=None)
                yield [
                    *(*name, amount(r["count"]), _ms(ours(r)), _ms(peer), _ratio(peer, ours(r))),
                    worst and f"{speed_up(worst):.2f} ({worst['keys']})",
                    _ratio(r["scratch_bytes"], r["count"]),
                    _ratio(r.get("peer_scratch_bytes"), r["count"]),
                ]


def _each_peer(sorts: Sorts) -> Iterator[list[Any]]:
    for name, results in sorts.items():
        uniform = [r for r in results if r["keys"] == "uniform"]
        for peer in dict.fromkeys(peer for r in uniform for peer in r["peers"]):
            leads = (f"{lead(r, peer):.2f} ({amount(r['count'])})" for r in uniform)
            yield [*name, peer, ", ".join(leads)]


def _adversaries(sorts: Sorts) -> Iterator[list[Any]]:
    for name, results in sorts.items():
        uniform = {r["count"]: ours(r) for r in results if r["keys"] == "uniform"}
        hard = [r for r in results if r["keys"] in ADVERSARIES and r["count"] in uniform]
        if hard:
            costs = [{**r, "cost": ours(r) / uniform[r["count"]]} for r in hard]
            worst = _extreme(min, [r for r in hard if r["peers"]])
            yield [*name, _extreme(max, costs, lambda r: r["cost"]), worst]


def _double_energy(sorts: Sorts, counts: list[int]) -> Iterator[list[str]]:
    floats, doubles = (
        {(r["count"], r["keys"]): ours(r) / r["least_bytes"] for r in contested(results)}
        for results in (sorts.get(("sort_records", name), []) for name in (FLOAT_E, DOUBLE_E))
    )
    both = [
        {"count": at[0], "keys": at[1], "cost": time / floats[at]}
        for at, time in doubles.items()
        if at in floats
    ]
    if both:
        uniform = [_ratio(doubles.get((n, "uniform")), floats.get((n, "uniform"))) for n in counts]
        yield [*uniform, *(_extreme(pick, both, lambda r: r["cost"]) for pick in (max, min))]


def _assembly_times(results: list[Result]) -> Iterator[list[Any]]:
    for r in results:
        times = [r["triarch"].get(f"C, {way}") for way in ("unchecked", "checked", "planned")]
        times += map(r["peers"].get, ("plain atomics", "wave-combining", "index_add_"))
        yield [r["data"], *map(_ms, [*times, r["floor_ms"]]), r.get("scratch_bytes")]


def _assembly_ratios(results: list[Result]) -> Iterator[list[Any]]:
    for r in results:
        time, peers = r["triarch"].get, r["peers"]
        libraries = ("index_add_", "numpy.add.at", "numpy.bincount")
        peer = min(filter(None, map(peers.get, libraries)), default=None)
        ratios = [
            _ratio(peer, time(f"Python, {way}")) for way in ("unchecked", "checked", "planned")
        ]
        plan = [_ratio(time("C, planned"), time(f"C, {way}")) for way in ("unchecked", "checked")]
        yield [r["data"], *ratios, *plan]


def _others(results: list[Result]) -> Iterator[list[Any]]:
    for r in results:
        if "keys" not in r and r["kernel"] != "scatter_add":
            name = min(r["peers"], key=r["peers"].get, default=None)
            peer = r["peers"].get(name)
            times = _ms(ours(r)), name, _ms(peer), _ratio(peer, ours(r)), _ms(r["floor_ms"])
            yield [r["kernel"], r["data"], *times]


def summary(run: dict[str, Any]) -> str:
    sorts, counts = sorts_of(run), run.get("landmarks", [0, 0, 0])
    assembly = [r for r in run["results"] if r["kernel"] == "scatter_add"]
    failures = "".join(f"- {failure}\n" for failure in run.get("failures", []))
    parts = [
        f"# {heading(run)}\n\nTimes are in ms. A speed-up is over the fastest peer.\n",
        _table(
            "The sorts' speed-ups, over all sizes and ordinary keys",
            f"kernel | data | peer | worst | worst from {amount(counts[1])} | best",
            _extremes(sorts, counts[1]),
        ),
        _table(
            "The sorts on uniform keys",
            "kernel | data | items | time | peer's | speed-up | worst of any ordinary keys"
            " | scratch, bytes an item | peer's",
            _landmarks(sorts, counts),
        ),
        _table(
            "The sorts on adversarial keys",
            "kernel | data | greatest time over uniform keys' | worst speed-up",
            _adversaries(sorts),
        ),
        _table(
            "sort_records: the time for a byte with a double E, over that with a float",
            " | ".join([*(f"{amount(count)}, uniform" for count in counts), "worst", "best"]),
            _double_energy(sorts, counts),
        ),
        _table(
            "scatter_add from C",
            "index | unchecked | checked | planned | plain atomics | wave-combining | index_add_"
            " | floor | scratch, bytes",
            _assembly_times(assembly),
        ),
        _table(
            "scatter_add: speed-ups from Python over the fastest array library, and a"
            " plan's time from C",
            "index | unchecked | checked | planned | plan / unchecked | plan / checked",
            _assembly_ratios(assembly),
        ),
        _table(
            "Other kernels",
            "kernel | data | time | peer | peer's | speed-up | floor",
            _others(run["results"]),
        ),
        failures and f"## Failures\n\n{failures}",
    ]
    return "\n".join(filter(None, parts))


def details(run: dict[str, Any]) -> str:
    """The speed-ups over each peer, and for each sort a table of every size and all keys."""
    columns = "kernel | data | peer | speed-ups"
    tables = [_table("Each peer, on uniform keys", columns, _each_peer(sorts_of(run)))]
    for name, results in sorts_of(run).items():
        keys = list(dict.fromkeys(r["keys"] for r in results))
        rows: dict[int, dict[str, str]] = {}
        for r in results:
            ratio = f" ({speed_up(r):.2f})" if r["peers"] else ""
            rows.setdefault(r["count"], {})[r["keys"]] = _ms(ours(r)) + ratio
        cells = ([amount(count), *map(row.get, keys)] for count, row in rows.items())
        title = f"{' '.join(name)}: time (speed-up)"
        tables.append(_table(title, " | ".join(["items", *keys]), cells))
    return "\n".join(tables)
