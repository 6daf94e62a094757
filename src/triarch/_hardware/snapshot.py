"""Snapshots: a machine's raw facts as JSON, to build for it elsewhere."""

from __future__ import annotations

from bisect import bisect_left
from typing import Any

from triarch._hardware.system import (
    LiveSystem,
    Probe,
    ProbeResult,
    ReportedGpu,
    SystemReader,
    describe_node,
)
from triarch._model.errors import TriarchError
from triarch._system.files import read_json

FORMAT = 1
# These limit the depth of a path, and the length of a path or of a variable's value.
MOST_DEPTH, MOST_CHARACTERS = 64, 16384
_FIX = (
    "Make it again on that machine, in a single task. `triarch snapshot -o FILE` keeps a login "
    "banner or a task's label out."
)


class SavedSystem(SystemReader):
    """A saved machine. Nothing is taken from the live one."""

    def __init__(self, document: dict[str, Any]) -> None:
        super().__init__()
        self._files: dict[str, str] = document["files"]
        self._links: dict[str, str] = document.get("links") or {}
        self._denied = set(document.get("denied") or ())
        self._env: dict[str, str] = document.get("env") or {}
        self._probes: dict[str, Any] = document.get("probes") or {}
        self._paths = sorted({*self._files, *self._links, *self._denied})

    def read(self, path: str) -> str | None:
        return None if path in self._denied else self._files.get(path)

    def link(self, path: str) -> str:
        return self._links.get(path, "").rpartition("/")[2]

    def names(self, folder: str) -> list[str]:
        first, end = (bisect_left(self._paths, folder + edge) for edge in "/0")  # "0" follows "/"
        return sorted({p[len(folder) + 1 :].partition("/")[0] for p in self._paths[first:end]})

    def node_problem(self, path: str) -> str:
        return describe_node(path, exists=path in self._files, denied=path in self._denied)

    def variable(self, name: str) -> str | None:
        return self._env.get(name)

    def result_of(self, probe: Probe) -> ProbeResult:
        saved = self._probes.get(probe.name)
        if not isinstance(saved, dict):
            return ProbeResult(failure="is not in the snapshot")
        if saved.get("failure"):
            return ProbeResult(failure=str(saved["failure"]))
        gpus = saved.get("gpus")
        if not isinstance(gpus, list) or not all(isinstance(gpu, dict) for gpu in gpus):
            return ProbeResult(failure="has a damaged answer in the snapshot")
        return ProbeResult(tuple(_reported_gpu(gpu) for gpu in gpus))


def _reported_gpu(saved: dict[str, Any]) -> ReportedGpu:
    name, arch, address, device_id = (str(saved.get(key) or "") for key in ReportedGpu._fields[:4])
    return ReportedGpu(name, arch, address, device_id, saved.get("integrated") is True)


def _shape_problem(document: dict[str, Any]) -> str:
    if not isinstance(document.get("files"), dict):
        return 'It has no "files" object.'
    for key in ("files", "links", "env"):
        table = document.get(key) or {}
        if not isinstance(table, dict) or not all(isinstance(v, str) for v in table.values()):
            return f'"{key}" must be an object of strings.'
    denied = document.get("denied") or []
    if not isinstance(denied, list) or not all(isinstance(path, str) for path in denied):
        return '"denied" must be a list of strings.'
    paths = (*document["files"], *(document.get("links") or ()), *denied)
    if (depth := max((path.count("/") for path in paths), default=0)) > MOST_DEPTH:
        return f"It has a path {depth} folders deep, and the limit is {MOST_DEPTH}."
    texts = (*paths, *(document.get("env") or {}).values())
    if (length := max(map(len, texts), default=0)) > MOST_CHARACTERS:
        return f"A path or variable has {length} characters, and the limit is {MOST_CHARACTERS}."
    return "" if isinstance(document.get("probes") or {}, dict) else '"probes" must be an object.'


def load(path: str) -> SavedSystem:
    """Reads a snapshot, or raises an error that names the file."""
    document = read_json(path, "snapshot", _FIX)
    what = f"cannot read the snapshot {path}."
    version = document.get("format") if isinstance(document, dict) else None
    if not isinstance(document, dict) or type(version) is not int or version < 1:
        raise TriarchError(what, 'It is not a snapshot: it has no "format" number.', _FIX)
    if version > FORMAT:
        raise TriarchError(
            what,
            f"It has format {version}, and this Triarch reads up to format {FORMAT}.",
            "Upgrade Triarch, or take the snapshot with this version.",
        )
    problem = _shape_problem(document)
    if problem:
        raise TriarchError(what, problem, _FIX)
    return SavedSystem(document)


def document_of(system: LiveSystem) -> dict[str, object]:
    """Returns the snapshot of all that has been read from `system`."""
    probes = {
        tool: {"failure": answer.failure}
        if answer.failure
        else {"gpus": [gpu._asdict() for gpu in answer.gpus]}
        for tool, answer in system.results.items()
    }
    return {
        "format": FORMAT,
        "files": dict(sorted(system.files.items())),
        "links": system.links,
        "denied": sorted(system.denied),
        "env": system.env,
        "probes": probes,
    }
