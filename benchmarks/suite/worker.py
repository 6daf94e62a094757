"""Measures in a child process, so that a crash, a hang or a lost device costs one series."""

from __future__ import annotations

import multiprocessing
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection
from typing import Any

from suite.device import Buffer, Device
from suite.race import Case, race
from suite.sweep import Series, Sweep


def _copy_speed(device: Device, sweep: Sweep) -> float:
    """Bytes read and written in a millisecond, by the faster of the runtime's copy and a kernel."""
    count = sweep.scaled(30_000_000 if device.backend == "cpu" else 240_000_000)
    to, source = Buffer(device, "f8", count), Buffer(device, "f8", count)
    device.peer("fill_levels", source, count, 0, 1000, 1.0, 1.0)()
    ways = {"runtime": to.copier(source), "kernel": device.peer("copy", to, source, to.bytes)}
    case = Case("copy", "", 0, {}, ways, lambda _, __: source.matches(to), to.clear)
    return 2 * to.bytes / min(race(case, 0.2).values())


class Worker:
    def __init__(
        self,
        open_device: Callable[[], Device],
        sweep: Sweep,
        seconds: float | None,
        patience: float,
    ) -> None:
        self._open_device, self._sweep = open_device, sweep
        self._seconds, self._patience = seconds, patience
        self._speed = 0.0

    def measure(self, series: dict[str, Series], run: dict[str, Any]) -> Iterator[str]:
        """Adds to the run's results and failures, and yields each series' name as it ends."""
        left, fork = dict(series), multiprocessing.get_context("fork")
        while left:
            reader, writer = fork.Pipe(duplex=False)
            child = fork.Process(target=self._work, args=(left, writer))
            child.start()
            writer.close()
            case = ""
            try:
                while left:
                    kind, body = self._receive(reader, child)
                    if kind == "device":
                        self._speed, facts = body
                        run.update(facts, copy_gb_per_s=round(self._speed / 1e6, 1))
                    elif kind == "case":
                        case = body
                    elif kind in ("results", "failures"):
                        run[kind].append(body)
                        case = ""
                    elif not self._speed:
                        raise RuntimeError(body)
                    else:
                        name = next(iter(left))
                        del left[name]
                        if kind == "lost":
                            run["failures"].append(f"{case or name}: {body} Its series ends here.")
                        yield name
                        if kind == "lost":
                            break
                child.join(0 if left else self._patience)
            finally:
                child.kill()
                child.join()

    def _receive(self, reader: Connection, child: Any) -> tuple[str, Any]:
        if not reader.poll(self._patience):
            return "lost", f"No result in {self._patience:g} s; --patience allows more."
        try:
            kind, body = reader.recv()
        except EOFError:
            child.join()
            return "lost", f"The process ended with status {child.exitcode}."
        return kind, body

    def _work(self, series: dict[str, Series], parent: Connection) -> None:
        try:
            device = self._open_device()
            self._speed = self._speed or _copy_speed(device, self._sweep)
            facts = {"backend": device.backend, "device": device.name}
            parent.send(("device", (self._speed, facts)))
            for cases in series.values():
                for case in cases(self._sweep, device):
                    name = f"{case.kernel}: {case.data}"
                    parent.send(("case", name))
                    try:
                        parent.send(("results", self._result(device, case)))
                    except RuntimeError as error:
                        parent.send(("failures", f"{name}: {error}"))
                        device.triarch("synchronize", device.context)()  # raises if it is lost
                parent.send(("done", None))
        except Exception as error:
            parent.send(("lost", str(error) if type(error) is RuntimeError else repr(error)))

    def _result(self, device: Device, case: Case) -> dict[str, Any]:
        times = race(case, case.seconds if self._seconds is None else self._seconds)
        return {
            "kernel": case.kernel,
            "data": case.data,
            **case.facts,
            "floor_ms": case.least_bytes / self._speed,
            "least_bytes": case.least_bytes,
            "scratch_bytes": device.scratch_bytes(),
            "triarch": {name: round(times[name], 6) for name in case.ours},
            "peers": {name: round(times[name], 6) for name in case.peers},
        }
