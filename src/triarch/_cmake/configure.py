"""Decides what Triarch does to a project, once CMake has read all of it and written its report."""

from __future__ import annotations

import functools
import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path

from triarch._cmake import setup
from triarch._cmake.decisions import (
    architectures,
    compilers,
    dialects,
    files,
    late_settings,
    libtriarch,
    missing,
    openmp,
    profiles,
    pytorch,
    runtime,
    separable,
    sources,
    standard,
)
from triarch._cmake.decisions.fitted_options import Compilers
from triarch._cmake.decisions.flags import Extras, Flags
from triarch._cmake.decisions.tree import Tree
from triarch._cmake.project import records
from triarch._cmake.project.records import Folder, Target
from triarch._model import library
from triarch._model.errors import TriarchError
from triarch._model.several_vendors import NEEDS_AN_EXTENSION, ONE_OF_SEVERAL
from triarch._system.files import write_if_changed

_PYTHONS = ("Python", "Python3", "PYTHON")  # the variable prefixes of CMake's Python modules
_NEED_A_PLAN = (*library.NAMES, "separable", "torch")


def _without_a_plan(tree: Tree) -> None:
    fix = "Call triarch_enable_gpu() after find_package(Triarch)."
    error = TriarchError("this needs a backend, and none was chosen.", fix)
    for name in ("openmp", *_NEED_A_PLAN):
        missing.withhold(tree, f"triarch::{name}", error)


def _without_a_compiler(tree: Tree) -> None:
    """Handles a missing device compiler, which only a user of triarch::openmp can do without."""
    error = TriarchError(*tree.setup.missing["compiler"])
    if not missing.linkers(tree, openmp.NAME):
        raise error
    for name in ("sort", *_NEED_A_PLAN):
        missing.withhold(tree, f"triarch::{name}", error)
    openmp.decide(tree, {t: {f.language for f in files.of(tree, t)} for t in tree.compiling})
    tree.commands.add("_triarch_remember_plan")


def _with_a_compiler(tree: Tree, compilers_of: Callable[[Folder], Compilers]) -> None:
    everything = sources.decide(tree)
    for name, lines in tree.setup.missing.items():
        missing.withhold(tree, f"triarch::{name}", TriarchError(*lines))
    openmp_flags = openmp.decide(tree, {c.target: c.host_languages for c in everything})

    flags = Flags(tree, compilers_of)
    separable_ones: dict[Target, Sequence[str]] = {}
    for contents in (c for c in everything if c.device_sources or c.calls):
        target, given = contents.target, flags.given(contents)
        is_ours = bool(contents.calls)
        profile = profiles.flags_of(tree, target) if is_ours else ()
        if is_ours:
            uses_openmp = openmp_flags and openmp.is_used_by(tree, target)
            flags.add(contents, Extras(profile, openmp_flags if uses_openmp else ()))
        if contents.needs_runtime:
            standard.decide(tree, contents, given)
            architectures.hold(tree, target, given)
        if target.keyword("DECLARES_GRIDS"):
            from triarch._cmake.decisions import grids  # imported late: few targets declare grids

            grids.decide(tree, contents)
        if separable.is_asked_for(contents, given):
            separable_ones[target] = profile
    flags.write(everything)

    runtime.decide(tree, everything)
    dialects.decide(tree, everything)
    pytorch.decide(tree, everything)
    if tree.language.name != "CXX":
        separable.decide(tree, everything, separable_ones)
    if tree.setup.plan_file and any(contents.needs_runtime for contents in everything):
        # This file tells the build backend that the wheel must hold device code.
        tree.commands.add("file", "TOUCH", f"{tree.setup.plan_file}.device-sources")


def _require_an_extension(tree: Tree) -> None:
    """Refuses a project that clearly has no Python extension.

    The build backend checks the less clear cases after the build.
    """
    folders = tree.project.folders.values()
    has_headers = any(f.values[f"{name}_INCLUDE_DIRS"] for f in folders for name in _PYTHONS)
    if not has_headers and all(t.values["TYPE"] != "MODULE_LIBRARY" for t in tree.compiling):
        raise TriarchError(*NEEDS_AN_EXTENSION)


def decide(tree: Tree, compilers_of: Callable[[Folder], Compilers]) -> None:
    """Fills `tree.commands`, or raises the error that stops configuring."""
    late_settings.refuse_changes(tree)
    if tree.setup.plan_file and os.environ.get(ONE_OF_SEVERAL):
        _require_an_extension(tree)
    if not tree.setup.backend:
        _without_a_plan(tree)
    elif not tree.setup.language:
        _without_a_compiler(tree)
    else:
        _with_a_compiler(tree, compilers_of)
    libtriarch.decide(tree)


def main(folder: str) -> int:
    """Reads report.json in the tree's folder for Triarch, and writes commands.cmake there."""
    project = records.Project(records.read_report(f"{folder}/report.json"))
    planned = (
        setup.load(f"{folder}/setup.json") if project.tree["BACKEND"] else setup.Setup("", None)
    )
    # The probes' answers are cached in the build tree, so `cmake --fresh` discards them.
    saved = Path(folder, "answers.json")
    tree = Tree(project, planned, json.loads(saved.read_bytes()) if saved.exists() else {})
    try:
        decide(tree, functools.cache(functools.partial(compilers.of, tree)))
    except TriarchError as error:
        tree.commands[:] = [command for command in tree.commands if command[0] == "message"]
        tree.commands.fail(error)
    else:
        write_if_changed(os.fspath(saved), json.dumps(tree.answers))
    late_settings.mark_cache_entries(tree)
    # An error stops CMake, so it must come after the commands that write the cache.
    tree.commands.sort(key=lambda command: command[:2] == ("message", "FATAL_ERROR"))
    tree.commands.write(f"{folder}/commands.cmake")
    return 0
