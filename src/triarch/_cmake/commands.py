"""The flat list of commands that CMake includes, quoted so that CMake expands no argument."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from triarch._model.errors import TriarchError
from triarch._system.files import write_atomically
from triarch._system.quoting import cmake_error, cmake_text


class Commands(list[tuple[str, ...]]):
    """A list of CMake commands, each a tuple of the command's name and its arguments."""

    def add(self, name: str, *arguments: str) -> None:
        self.append((name, *arguments))

    def set(self, target: str, name: str, *values: str) -> None:
        self.add("set_property", "TARGET", target, "PROPERTY", name, *values)

    def extend_property(self, target: str, name: str, values: Iterable[str]) -> None:
        """Appends to a target's property.

        Unlike target_link_libraries(), this leaves the project free to use either signature.
        """
        if listed := list(values):
            self.add("set_property", "TARGET", target, "APPEND", "PROPERTY", name, *listed)

    def note(self, text: str) -> None:
        if (command := ("message", "STATUS", f"Triarch: {text}")) not in self:
            self.append(command)

    def fail(self, error: TriarchError) -> None:
        self.add("message", "FATAL_ERROR", cmake_error(error))

    def run_after(self, target: str, name: str, command: Sequence[str]) -> None:
        """Adds a target called `name` to the default build, which runs a command after `target`."""
        self.add("add_custom_target", name, "ALL", "COMMAND", *command, "VERBATIM")
        self.add("add_dependencies", name, target)

    def write(self, path: str) -> None:
        lines = (f"{name}({' '.join(map(cmake_text, arguments))})\n" for name, *arguments in self)
        write_atomically(path, "".join(lines))
