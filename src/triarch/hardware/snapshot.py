"""Snapshots: a machine's raw facts as JSON, to build for it elsewhere."""

from __future__ import annotations

import re

from triarch.errors import TriarchError
from triarch.files import read_json
from triarch.hardware.facts import Answer, Facts, LiveFacts, Sighting, describe_node

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FORMAT = 1
# Kept even where there is no card for them to hide, which a bug report needs to show.
_VARIABLES = (
    "CUDA_VISIBLE_DEVICES CUDA_DEVICE_ORDER ROCR_VISIBLE_DEVICES HIP_VISIBLE_DEVICES "
    "HSA_OVERRIDE_GFX_VERSION ZE_AFFINITY_MASK ONEAPI_DEVICE_SELECTOR"
).split()
_FIX = "Make it again with `triarch snapshot > FILE` on that machine, in a single task."


class SnapshotFacts(Facts):
    """A saved machine. Nothing is taken from the live one."""

    def __init__(self, document: dict[str, Any]) -> None:
        super().__init__()
        self._files: dict[str, str] = document["files"]
        self._links: dict[str, str] = document.get("links") or {}
        self._denied = set(document.get("denied") or ())
        self._env: dict[str, str] = document.get("env") or {}
        self._probes: dict[str, Any] = document.get("probes") or {}
        self._folders: dict[str, set[str]] = {}
        for path in (*self._files, *self._links, *self._denied):
            folder = path[:4096]
            while folder:
                folder, _, name = folder.rpartition("/")
                self._folders.setdefault(folder, set()).add(name)

    def read(self, path: str) -> str | None:
        return None if path in self._denied else self._files.get(path)

    def link(self, path: str) -> str:
        return self._links.get(path, "").rpartition("/")[2]

    def names(self, folder: str) -> list[str]:
        return sorted(self._folders.get(folder, ()))

    def node_problem(self, path: str) -> str:
        return describe_node(path, exists=path in self._files, denied=path in self._denied)

    def variable(self, name: str) -> str | None:
        return self._env.get(name)

    def answer(self, tool: str) -> Answer:
        saved = self._probes.get(tool)
        if not isinstance(saved, dict):
            return Answer(failure="is not in the snapshot")
        if saved.get("failure"):
            return Answer(failure=str(saved["failure"]))
        gpus = saved.get("gpus")
        if not isinstance(gpus, list) or not all(isinstance(gpu, dict) for gpu in gpus):
            return Answer(failure="has a damaged answer in the snapshot")
        return Answer(tuple(_sighting(gpu) for gpu in gpus))


def _sighting(saved: dict[str, Any]) -> Sighting:
    name, arch, address, device_id = (str(saved.get(key) or "") for key in Sighting._fields[:4])
    return Sighting(name, arch, address, device_id, saved.get("integrated") is True)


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
    return "" if isinstance(document.get("probes") or {}, dict) else '"probes" must be an object.'


def load(path: str) -> SnapshotFacts:
    """Reads a snapshot, or refuses it by name."""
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
    return SnapshotFacts(document)


def document_of(facts: LiveFacts) -> dict[str, object]:
    """The snapshot of all that has been read from `facts`."""
    for name in _VARIABLES:
        facts.variable(name)
    files = dict(sorted(facts.files.items()))
    # NVIDIA's version file goes on to say which user built the driver, and on which host.
    version = "/proc/driver/nvidia/version"
    if version in files:
        head = re.match(r"NVRM version:[^\n(@]*?[0-9]+\.[0-9.]+", files[version])
        files[version] = head[0] + "\n" if head else ""
    probes = {
        tool: {"failure": answer.failure}
        if answer.failure
        else {"gpus": [sighting._asdict() for sighting in answer.sightings]}
        for tool, answer in facts.answers.items()
    }
    return {
        "format": FORMAT,
        "files": files,
        "links": facts.links,
        "denied": sorted(facts.denied),
        "env": facts.env,
        "probes": probes,
    }
