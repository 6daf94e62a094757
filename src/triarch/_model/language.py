"""The CMake language in which a backend's device sources are compiled."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple


class DeviceLanguage(NamedTuple):
    """It holds only what JSON can, as a build tree saves it until the project has been read."""

    name: str  # as in CMAKE_<name>_FLAGS and $<COMPILE_LANGUAGE:name>
    enabled_as: str  # the language that CMake is told; another name if Triarch defines it
    module_folder: str = ""  # of its part of libtriarch, in csrc/backends
    source_flags: Sequence[str] = ()  # for each device source
    separable_flags: Sequence[str] = ()  # empty where CMake knows the way
    optimising_flags: Sequence[str] = ()  # for device code, where the default is not to optimise
    strict_flags: Sequence[str] = ()  # make the compiler fail on each option that it cannot heed
    link_libraries: Sequence[str] = ()  # for whatever holds device code
    exported_libraries: Sequence[str] = ()  # that CMake adds by itself, but not for other projects
    runtime_files: Sequence[str] = ()  # for triarch::runtime, in place of the library's own list
    host_sort_folders: Sequence[str] = ()  # of the sort library, if host compilers can read it
    architecture_property: str = ""  # of a target
    check_environment: Sequence[str] = ()  # NAME=VALUE, for CMake's checks of the compiler
    check_flags: Sequence[str] = ()  # for those checks alone
    keeps_runtime_path: bool = False  # its runtime is seldom on the loader's path
    host_links: bool = False  # the project's compiler must link, and not this one
