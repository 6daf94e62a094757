"""Everything that detection may look at, behind one interface."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod

from triarch.record import NamedTuple


class Sighting(NamedTuple):
    """A GPU as a driver's tool reports it. What the tool does not tell is empty."""

    name: str = ""
    arch: str = ""
    address: str = ""
    device_id: str = ""
    integrated: bool = False


class Answer(NamedTuple):
    """What a driver's tool said: the GPUs that it sees, or why it did not say."""

    sightings: tuple[Sighting, ...] = ()
    failure: str = ""


class Facts(ABC):
    """A machine's files, variables and driver tools. Nothing here raises for a missing fact."""

    def __init__(self) -> None:
        self.notes: list[str] = []

    @abstractmethod
    def read(self, path: str) -> str | None:
        """A file's text, or None if it is absent or cannot be read."""

    @abstractmethod
    def link(self, path: str) -> str:
        """The last part of a link's target, or nothing."""

    @abstractmethod
    def names(self, folder: str) -> list[str]:
        """What a folder holds, sorted."""

    @abstractmethod
    def node_problem(self, path: str) -> str:
        """Why a device node cannot be used, or nothing if it can."""

    @abstractmethod
    def variable(self, name: str) -> str | None:
        """An environment variable."""

    @abstractmethod
    def answer(self, tool: str) -> Answer:
        """Asks one of the tools in `triarch.hardware.probes`."""

    def ask(self, why: str, *tools: str) -> tuple[str, tuple[Sighting, ...]]:
        """The first tool that answers, and its GPUs. Each failure before it becomes a note."""
        for tool in tools:
            answer = self.answer(tool)
            if not answer.failure:
                return tool, answer.sightings
            note = f"Asked {tool} {why}, but it {answer.failure}."
            if note not in self.notes:
                self.notes.append(note)
        return "", ()

    def is_wsl(self) -> bool:
        """WSL2 shows every GPU as one paravirtual device, so only drivers can name them."""
        return not self.node_problem("/dev/dxg")


def describe_node(path: str, *, exists: bool, denied: bool) -> str:
    """The text of `Facts.node_problem`."""
    if denied:
        return f"{path} may not be opened by this user"
    return "" if exists else f"{path} is missing"


class LiveFacts(Facts):
    """This machine. It keeps what it has read, which is what a snapshot holds."""

    def __init__(self, root: str = "") -> None:
        super().__init__()
        self._root = root
        self.files: dict[str, str] = {}
        self.links: dict[str, str] = {}
        self.denied: set[str] = set()
        self.env: dict[str, str] = {}
        self.answers: dict[str, Answer] = {}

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

    def answer(self, tool: str) -> Answer:
        if tool not in self.answers:
            from triarch.hardware import probes

            self.answers[tool] = probes.ask(tool)
        return self.answers[tool]
