"""Defines Triarch's imported targets from a plan: triarch::device, and the vendor's libraries."""

from __future__ import annotations

from collections.abc import Iterable

from triarch._cmake.commands import Commands
from triarch._cmake.project.expressions import literal
from triarch._model.language import DeviceLanguage
from triarch._model.plan import Plan


def _folders(folders: Iterable[str]) -> list[str]:
    """Naming /usr/include would break #include_next."""
    return [folder for folder in dict.fromkeys(folders) if folder != "/usr/include"]


def _define_sort(commands: Commands, plan: Plan, language: DeviceLanguage) -> None:
    """The libraries are headers. The vendors' targets would put device flags on host sources."""
    is_device = f"$<COMPILE_LANGUAGE:{language.enabled_as}>"
    own = list(map(literal, plan.tools.sort_include_dirs))
    for_hosts = map(literal, _folders(language.host_sort_folders))
    folders = [f"$<{is_device}:{folder}>" for folder in own]
    folders += (f"$<$<COMPILE_LANGUAGE:CXX>:{folder}>" for folder in for_hosts)
    commands.extend_property("triarch::sort", "INTERFACE_INCLUDE_DIRECTORIES", folders)
    # As an option too, since CMake leaves out any folder that the compiler searches at all.
    options = (f"$<{is_device}:-isystem{folder}>" for folder in own)
    commands.extend_property("triarch::sort", "INTERFACE_COMPILE_OPTIONS", options)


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
