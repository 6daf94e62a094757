"""Adds to scikit-build-core's wheel its plans, and the loader that acts on them."""

from __future__ import annotations

import ast
import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from triarch import __version__
from triarch._backends import CPU
from triarch._system import locations
from triarch._system.vendoring import copy_as
from triarch._wheel import merge
from triarch._wheel.archive import Member, Wheel

CORE = "libtriarch.so.0"
_STUB = '''"""Triarch wrote this. It loads the build of this extension that suits the machine."""

from {package}._wheel.finder import replace

replace(__spec__)
'''
_FIRST_STATEMENT = '__import__("importlib").import_module("{package}._wheel.finder").install()\n'
# An editable wheel holds none of the project's sources, but has a module that Python runs at start.
_AT_START = """

class _TriarchFinder:  # Triarch added this, to get ready when one of these is first imported.
    def find_spec(self, name, path=None, target=None):
        if name in {names!r}:
            from {package}._wheel.finder import install

            return install().find_spec(name, path, target)


__import__("sys").meta_path.insert(0, _TriarchFinder())
"""


class Build(NamedTuple):
    """One run of CMake. A project that never calls triarch_enable_gpu() has an empty plan."""

    wheel: Wheel
    plan: dict[str, Any]

    @property
    def backend(self) -> str:
        return str(self.plan.get("backend", CPU.name))


def _package(wheel: Wheel) -> str:
    return "_triarch_" + re.sub(r"\W", "_", wheel.project.lower())


def add_libtriarch(build: Build) -> list[Path]:
    """Copies libtriarch and the backend's module into a wheel that links it. Returns the paths."""
    members = build.wheel.members
    if CORE not in merge.needed(members) or any(name.endswith(f"/{CORE}") for name in members):
        return []
    folder = locations.find("library", CORE)
    if not folder or os.environ.get("CONDA_BUILD"):  # conda packages libtriarch separately
        return []
    modules = f"libtriarch_{build.plan.get('backend', '*')}.so"
    paths = [Path(folder, CORE), *sorted(Path(folder).glob(modules))]
    for path in paths:
        members[f"{_package(build.wheel)}/lib/{path.name}"] = Member(path.read_bytes(), 0o100755)
    return paths


def _record(plans: list[dict[str, Any]]) -> bytes:
    whole = {**plans[0], "format": 1} if len(plans) == 1 else {"builds": plans, "format": 2}
    return json.dumps({**whole, "triarch": __version__}, indent=2).encode()


def _with_first_statement(source: bytes, statement: str) -> bytes:
    """Returns the source with `statement` after its docstring and its imports from __future__."""
    tree = ast.parse(source)
    head = tree.body[: ast.get_docstring(tree) is not None]
    head += [n for n in tree.body if isinstance(n, ast.ImportFrom) and n.module == "__future__"]
    lines = source.splitlines(keepends=True)
    comments = next((i for i, line in enumerate(lines) if not line.startswith(b"#")), len(lines))
    at = (head[-1].end_lineno or 0) if head else comments
    before = b"".join(lines[:at])
    return before + b"\n" * (before[-1:] not in b"\n") + statement.encode() + b"".join(lines[at:])


def _top_name(path: str) -> str:
    return re.split(r"[/.]", path)[0]


def _call_finder_first(files: dict[str, Member], package: str, names: set[str] | None) -> None:
    """Makes the top-level packages and modules in `names`, or all if None, install the finder."""
    for path in (path for path in files if re.fullmatch(r"\w+(/__init__)?\.py", path)):
        if names is None or _top_name(path) in names:
            statement = _FIRST_STATEMENT.format(package=package)
            content = _with_first_statement(files[path].content, statement)
            files[path] = files[path]._replace(content=content)


def _call_finder_at_start(files: dict[str, Member], package: str, names: set[str]) -> None:
    addition = _AT_START.format(package=package, names=sorted(names)).encode()
    for path in (path for path in files if re.fullmatch(r"\w*editable\w*\.py", path)):
        files[path] = Member(files[path].content + addition)


def _add_loader(files: dict[str, Member], wheel: Wheel, contents: dict[str, Any]) -> None:
    package = _package(wheel)
    copied = copy_as(package, "triarch._wheel.finder")
    path = f"{package}/_wheel/contents.py"
    copied[path] = copied[path].removesuffix(b"{}\n") + f"{contents!a}\n".encode()
    files.update((name, Member(content)) for name, content in copied.items())
    licence = Member(Path(__file__).with_name("LICENSE").read_bytes())
    files[f"{package}/LICENSE"] = files[f"{wheel.info}/licenses/{package}/LICENSE"] = licence


def assemble(builds: Sequence[Build], check: str, *, editable: bool) -> Wheel:
    """Merges the builds into the first one's wheel, adds the plans and the loader, and returns it.

    `check` is the level of the import check: "error", "warn" or "off".
    """
    wheel, package = builds[0].wheel, _package(builds[0].wheel)
    plans = [build.plan for build in builds if build.plan]
    bundled = f"{package}/lib/{CORE}" in wheel.members
    if not plans and not bundled:
        return wheel

    def needs_stub(stem: str) -> bool:
        """Returns whether an extension has several builds, or no package to install the finder."""
        is_in_package = f"{_top_name(stem)}/__init__.py" in wheel.members
        return not editable and (len(builds) > 1 or not is_in_package)

    files, tables = merge.merge({b.backend: b.wheel.members for b in builds}, needs_stub)
    if plans:
        files[f"{wheel.info}/triarch.json"] = Member(_record(plans))
    for build in builds:
        table, members = tables[build.backend], build.wheel.members
        table["plan"] = build.plan
        if "torch" in build.plan and merge.links_pytorch(members):
            table["torch"] = merge.pytorch_record(members, build.plan)
        if bundled and not any(name.startswith(f"{package}/") for name in table["libraries"]):
            table["libraries"].append(f"{package}/lib/{CORE}")

    stems = {stem for build in builds for stem in merge.extensions(build.wheel.members).values()}
    with_binaries = {_top_name(path) for path in files if merge.is_shared_library(path)} - {package}
    if not editable:
        # Any package may be the one that loads a plain library, or looks for a top-level extension.
        is_known = stems and all("/" in stem for stem in stems)
        is_known = is_known and not any(table["has_plain_libraries"] for table in tables.values())
        _call_finder_first(files, package, with_binaries if is_known else None)
        stub = Member(_STUB.format(package=package).encode())
        files.update((f"{stem}.py", stub) for stem in sorted(stems) if needs_stub(stem))
    elif with_binaries:
        _call_finder_at_start(files, package, with_binaries)
    if with_binaries or not editable:
        contents = {"project": wheel.project, "check": check, "editable": editable}
        _add_loader(files, wheel, {**contents, "builds": tables})
    wheel.members = files
    return wheel
