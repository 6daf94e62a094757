"""Writes a source's dependencies as nvcc does, for both the host pass and the device pass."""

from __future__ import annotations

import re
from collections.abc import Sequence

from triarch._system.files import read_lines

# This matches one word of a Make rule. A space after a backslash belongs to the word.
_WORD = re.compile(r"(?:\\ |\S)+")


def flags(host_file: str, device_file: str, with_system: bool) -> list[str]:
    """Returns the options that write dependency files. A host source has no `device_file`."""
    words = ["-MD" if with_system else "-MMD", "-MT", "target", "-MF", host_file]
    if device_file:  # clang's driver asks only the host pass for dependencies
        system = ",-sys-header-deps" if with_system else ""
        words += ["-Xarch_device", f"-Wp,-dependency-file,{device_file},-MT,target{system}"]
    return words


def escaped(path: str) -> str:
    return re.sub(r"([ #])", r"\\\1", path).replace("$", "$$")


def rule(target: str, files: Sequence[str], with_empty_rules: bool) -> str:
    """Merges dependency files into one Make rule. FindCUDA needs the space before the colon."""
    texts = ("\n".join(read_lines(file)).replace("\\\n", " ") for file in files)
    paths = list(
        dict.fromkeys(path for text in texts for path in _WORD.findall(text.partition(":")[2]))
    )
    listed = " \\\n    ".join(paths)
    empty = "".join(f"\n{path}:\n" for path in paths[1:] if with_empty_rules)
    return f"{target} : {listed}\n{empty}"
