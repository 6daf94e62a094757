"""Defines Triarch's imported targets from a plan: triarch::device, and the vendor's libraries."""

from __future__ import annotations

import os
from collections.abc import Iterable

from triarch._cmake.commands import Commands
from triarch._cmake.project.expressions import literal
from triarch._model.language import DeviceLanguage
from triarch._model.plan import Plan
from triarch._model.pytorch import Extension
from triarch._system.files import write_if_changed


def _folders(folders: Iterable[str]) -> list[str]:
    """Returns the distinct folders except /usr/include, as naming it would break #include_next."""
    return [folder for folder in dict.fromkeys(folders) if folder != "/usr/include"]


def _define_sort(commands: Commands, plan: Plan, language: DeviceLanguage) -> None:
    """Fills triarch::sort with the folders of the header-only sort libraries.

    The vendors' own targets are not used, because they would put device flags on host sources.
    """
    is_device = f"$<COMPILE_LANGUAGE:{language.enabled_as}>"
    own = list(map(literal, plan.tools.sort_include_dirs))
    for_hosts = map(literal, _folders(language.host_sort_folders))
    folders = [f"$<{is_device}:{folder}>" for folder in own]
    folders += (f"$<$<COMPILE_LANGUAGE:CXX>:{folder}>" for folder in for_hosts)
    commands.extend_property("triarch::sort", "INTERFACE_INCLUDE_DIRECTORIES", folders)
    # The folders are also given as options, because CMake omits any folder that the compiler
    # already searches, however late.
    options = (f"$<{is_device}:-isystem{folder}>" for folder in own)
    commands.extend_property("triarch::sort", "INTERFACE_COMPILE_OPTIONS", options)


def define_torch(
    commands: Commands, torch: Extension, language: DeviceLanguage | None, folder: str
) -> None:
    """Fills triarch::torch. `folder` is the tree's folder for Triarch's files."""
    # With this linker script, a library on the stable ABI does not depend on one Python's library.
    script = f"{folder}/libtorch_python.ld"
    write_if_changed(script, f'INPUT(AS_NEEDED("{torch.python_library}"))\n')
    is_device = f"$<COMPILE_LANGUAGE:{language.enabled_as if language else 'CXX'}>"
    lists = {
        # CMake refuses an absent folder, such as Python's when its headers are not installed.
        "INCLUDE_DIRECTORIES": map(literal, filter(os.path.isdir, torch.include_dirs)),
        "COMPILE_DEFINITIONS": (
            *torch.definitions,
            *(f"$<{is_device}:{each}>" for each in torch.device_definitions),
        ),
        "COMPILE_FEATURES": [f"cxx_std_{torch.standard}"],
        "LINK_LIBRARIES": (*torch.files, script, "triarch::runtime"),
    }
    for kind, values in lists.items():
        commands.extend_property("triarch::torch", f"INTERFACE_{kind}", values)


def define(commands: Commands, plan: Plan, language: DeviceLanguage | None) -> None:
    macro = f"TRIARCH_BACKEND_IS_{plan.backend.upper()}"
    for name in ("device", "openmp", "runtime"):
        commands.extend_property(f"triarch::{name}", "INTERFACE_COMPILE_DEFINITIONS", [macro])
    if not language or not plan.toolchain:
        return
    for name, found in plan.libraries.items():
        files = language.runtime_files if name == "runtime" else ()
        lists = {
            "INCLUDE_DIRECTORIES": _folders(found.include_dirs),
            "COMPILE_DEFINITIONS": found.definitions,
            "LINK_LIBRARIES": files or found.files,
        }
        for kind, values in lists.items():
            commands.extend_property(f"triarch::{name}", f"INTERFACE_{kind}", values)
    commands.extend_property("triarch::device", "INTERFACE_LINK_LIBRARIES", language.link_libraries)
    for name in ("device", "runtime"):
        newer = filter(None, [plan.tools.newer_libstdcxx])
        commands.extend_property(f"triarch::{name}", "INTERFACE_LINK_LIBRARIES", newer)
    if "sort" not in plan.missing:
        _define_sort(commands, plan, language)
