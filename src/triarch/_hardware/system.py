"""Everything that detection may look at, behind one interface."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple


class ReportedGpu(NamedTuple):
    """A GPU as a driver's tool reports it. What the tool does not tell is empty."""

    name: str = ""
    arch: str = ""
    address: str = ""
    device_id: str = ""
    integrated: bool = False


class ProbeResult(NamedTuple):
    """What a driver's tool said: the GPUs that it sees, or why it did not say."""

    gpus: tuple[ReportedGpu, ...] = ()
    failure: str = ""


class Probe(NamedTuple):
    """A way to ask a driver. Snapshots keep its result under `name`."""

    name: str
    run: Callable[[], ProbeResult]


class SystemReader(ABC):
    """A machine's files, variables and driver tools. Nothing here raises for a missing fact."""

    def __init__(self) -> None:
        self.notes: list[str] = []

    @abstractmethod
    def read(self, path: str) -> str | None:
        """Returns a file's text, or None if it is absent or cannot be read."""

    @abstractmethod
    def link(self, path: str) -> str:
        """Returns the last component of a link's target, or "" if there is no such link."""

    @abstractmethod
    def names(self, folder: str) -> list[str]:
        """Returns the names in a folder, sorted."""

    @abstractmethod
    def node_problem(self, path: str) -> str:
        """Returns why a device node cannot be used, or "" if it can."""

    @abstractmethod
    def variable(self, name: str) -> str | None:
        """Returns an environment variable, or None if it is not set."""

    @abstractmethod
    def result_of(self, probe: Probe) -> ProbeResult:
        """Returns the answer of a driver's tool."""

    def redact(self, path: str, text: str) -> None:  # noqa: B027
        """Makes a snapshot keep `text` in place of what was read from the file."""

    def ask(self, why: str, *probes: Probe) -> tuple[Probe | None, tuple[ReportedGpu, ...]]:
        """Returns the first probe that answers, and its GPUs. Earlier failures become notes."""
        for probe in probes:
            result = self.result_of(probe)
            if not result.failure:
                return probe, result.gpus
            note = f"Asked {probe.name} {why}, but it {result.failure}."
            if note not in self.notes:
                self.notes.append(note)
        return None, ()

    def is_wsl(self) -> bool:
        """Returns whether this is WSL2.

        WSL2 shows every GPU as one paravirtual device, so only drivers can name them.
        """
        return not self.node_problem("/dev/dxg")


def describe_node(path: str, *, exists: bool, denied: bool) -> str:
    """Returns the text for `SystemReader.node_problem`."""
    if denied:
        return f"{path} may not be opened by this user"
    return "" if exists else f"{path} is missing"


class LiveSystem(SystemReader):
    """This machine. It keeps what it has read, which is what a snapshot holds."""

    def __init__(self, root: str = "") -> None:
        super().__init__()
        self._root = root
        self.files: dict[str, str] = {}
        self.links: dict[str, str] = {}
        self.denied: set[str] = set()
        self.env: dict[str, str] = {}
        self.results: dict[str, ProbeResult] = {}

    def read(self, path: str) -> str | None:
        try:
            with open(self._root + path, "rb", buffering=0) as file:
                self.files[path] = file.read().decode(errors="replace")
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError:
            self.denied.add(path)
            return None
        return self.files[path]

    def link(self, path: str) -> str:
        try:
            self.links[path] = os.path.basename(os.readlink(self._root + path))
        except OSError:
            return ""
        return self.links[path]

    def names(self, folder: str) -> list[str]:
        try:
            return sorted(os.listdir(self._root + folder))
        except OSError:
            return []

    def node_problem(self, path: str) -> str:
        # access() asks the device cgroup too, and unlike open() does not wake the GPU.
        exists = os.path.exists(self._root + path)
        denied = exists and not os.access(self._root + path, os.R_OK | os.W_OK)
        if denied:
            self.denied.add(path)
        elif exists:
            self.files[path] = ""
        return describe_node(path, exists=exists, denied=denied)

    def variable(self, name: str) -> str | None:
        if name in os.environ:
            self.env[name] = os.environ[name]
        return self.env.get(name)

    def result_of(self, probe: Probe) -> ProbeResult:
        if probe.name not in self.results:
            self.results[probe.name] = probe.run()
        return self.results[probe.name]

    def redact(self, path: str, text: str) -> None:
        self.files[path] = text
