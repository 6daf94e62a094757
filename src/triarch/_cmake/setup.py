"""What the plan leaves in a build tree for the decisions that wait until the project is read."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from triarch._model.language import DeviceLanguage
from triarch._system.files import write_atomically


class Watched(NamedTuple):
    """A setting that must not change once the plan is made."""

    seen: str  # the value that the planner saw
    cached: str  # the cache's value at that time
    planned: str  # empty if the plan does not set it
    names_architectures: bool = False  # it is CMake's own architecture list for the plan's backend


class Setup(NamedTuple):
    """The plan's results. Each configure rewrites them before reading, so they need no version."""

    backend: str
    language: DeviceLanguage | None  # None if no device compiler is usable
    architectures: Sequence[str] = ()
    codes: Sequence[str] = ()  # the architectures and the PTX that a binary must hold
    missing: Mapping[str, Sequence[str]] = {}  # each missing part, with the lines of its error
    settings: Mapping[str, Watched] = {}
    own_settings: Sequence[str] = ()  # the names in `settings` that are Triarch's own
    compiler: Sequence[str] = ()  # the command, with the flags that any use of it needs
    compiler_title: str = ""
    language_flags: Sequence[str] = ()  # for the language and all the architectures
    probe_command: Sequence[str] = ()  # compiles a device source; on the CPU it lacks the compiler
    planned_flags: Sequence[str] = ()  # the words of the user's flags that the planner has read
    flags_in_environment: Mapping[str, Mapping[str, str]] = {}  # language -> variable -> flags
    include_dirs: Sequence[str] = ()  # of the vendor's runtime and libraries
    standards: Sequence[int] = ()
    newer_libstdcxx: str = ""
    tool_dir: str = ""
    openmp_toolkit: Sequence[str] = ()
    architecture_flags: str = ""  # a regular expression that matches such a flag
    nonuniform_grids: bool = False
    checks_architectures: bool = False
    links_with_kokkos: bool = True  # a binary can hold device sources beside Kokkos's device code
    profiles: Sequence[str] = ()
    profiles_file: str = ""
    torch_folder: str = ""  # of the PyTorch that the plan follows
    torch_definitions: Sequence[str] = ()  # for sources that are written for the plan's vendor
    plan_file: str = ""  # where the build backend asked for the plan

    def save(self, path: str) -> None:
        write_atomically(path, json.dumps(self._asdict()))


def load(path: str) -> Setup:
    setup = Setup(**json.loads(Path(path).read_bytes()))
    return setup._replace(
        language=setup.language and DeviceLanguage(*setup.language),
        settings={name: Watched(*fields) for name, fields in setup.settings.items()},
    )
