"""The CMake language in which a backend's device sources are compiled."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple


class DeviceLanguage(NamedTuple):
    """How CMake compiles and links a backend's device sources.

    Fields hold only JSON values, as the build tree saves this record until CMake has read the
    project.
    """

    name: str  # as in CMAKE_<name>_FLAGS and $<COMPILE_LANGUAGE:name>
    enabled_as: str  # the name that CMake enables; differs from `name` if Triarch defines it
    module_folder: str = ""  # the folder in csrc/backends with the backend's part of libtriarch
    source_flags: Sequence[str] = ()  # for each device source
    separable_flags: Sequence[str] = ()  # for relocatable device code; empty if CMake knows them
    optimising_flags: Sequence[str] = ()  # for device code, where the default is not to optimise
    strict_flags: Sequence[str] = ()  # make the compiler fail on any option that it would ignore
    link_libraries: Sequence[str] = ()  # for any target that holds device code
    # CMake links these libraries by itself, but does not export them to other projects.
    exported_libraries: Sequence[str] = ()
    runtime_files: Sequence[str] = ()  # what triarch::runtime links, in place of `Library.files`
    host_sort_folders: Sequence[str] = ()  # the sort library's headers, if host compilers read them
    architecture_property: str = ""  # the target property that lists the architectures
    check_environment: Sequence[str] = ()  # NAME=VALUE, for CMake's checks of the compiler
    check_flags: Sequence[str] = ()  # used only in CMake's checks of the compiler
    keeps_runtime_path: bool = False  # set where the runtime is seldom on the loader's path
    host_links: bool = False  # whether the project's compiler must link, not the device compiler
