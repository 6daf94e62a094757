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
from triarch._system.vendoring import detection_as
from triarch._wheel import merge
from triarch._wheel.archive import Member, Wheel

CORE = "libtriarch.so.0"
_COPIED = """
    _inspect/__init__.py _inspect/compatibility.py
    _wheel/__init__.py _wheel/import_check.py _wheel/loader.py _wheel/runtime.py
""".split()
_STUB = '''"""Triarch wrote this. It loads the build of this extension that suits the machine."""

from {package}._wheel.loader import load

load(__spec__, {stem!r})
'''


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
    """Copies it into a wheel that links it, with this backend's module. Returns what it copied."""
    members = build.wheel.members
    if CORE not in merge.needed(members) or any(name.endswith(f"/{CORE}") for name in members):
        return []
    folder = locations.find("library", CORE)
    if not folder or os.environ.get("CONDA_BUILD"):  # where it is a package of its own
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
    """After the docstring and the imports from __future__."""
    tree = ast.parse(source)
    head = tree.body[: ast.get_docstring(tree) is not None]
    head += [n for n in tree.body if isinstance(n, ast.ImportFrom) and n.module == "__future__"]
    lines = source.splitlines(keepends=True)
    comments = next((i for i, line in enumerate(lines) if not line.startswith(b"#")), len(lines))
    at = (head[-1].end_lineno or 0) if head else comments
    before = b"".join(lines[:at])
    return before + b"\n" * (before[-1:] not in b"\n") + statement.encode() + b"".join(lines[at:])


def _add_stubs(files: dict[str, Member], modules: dict[str, str], package: str) -> None:
    for stem in modules:
        files[f"{stem}.py"] = Member(_STUB.format(package=package, stem=stem).encode())
    if not modules:  # the wheel loads its libraries itself, from any of its packages
        call = f'__import__("importlib").import_module("{package}._wheel.loader").prepare()\n'
        for name in (name for name in files if re.fullmatch(r"\w+(/__init__)?\.py", name)):
            files[name] = files[name]._replace(
                content=_with_first_statement(files[name].content, call)
            )


def _redirect(files: dict[str, Member], modules: dict[str, str]) -> None:
    """An editable install finds its modules by a table, and may rebuild them where they are."""
    for name in (name for name in files if re.fullmatch(r"\w*editable\w*\.py", name)):
        content = files[name].content
        for stem, path in modules.items():
            content = content.replace(f": {path!r}".encode(), f": {stem + '.py'!r}".encode())
        files[name] = Member(content)


def assemble(builds: Sequence[Build], check: str, *, editable: bool) -> Wheel:
    """`check` is "error", "warn" or "off". The first build's wheel becomes the result."""
    wheel, package = builds[0].wheel, _package(builds[0].wheel)
    plans = [build.plan for build in builds if build.plan]
    bundled = f"{package}/lib/{CORE}" in wheel.members
    if not plans and not bundled:
        return wheel
    files, tables = merge.merge({b.backend: b.wheel.members for b in builds}, rename=not editable)
    modules = {stem: path for table in tables.values() for stem, path in table["modules"].items()}
    if plans:
        files[f"{wheel.info}/triarch.json"] = Member(_record(plans))
    if editable:
        _redirect(files, modules)
    if modules or not editable:
        _add_stubs(files, modules, package)
        for build in builds:
            table = tables[build.backend]
            table["plan"] = build.plan
            if bundled and not any(name.startswith(f"{package}/") for name in table["libraries"]):
                table["libraries"].append(f"{package}/lib/{CORE}")
        settings = {"project": wheel.project, "check": check, "builds": tables}
        licence = Member(Path(__file__).with_name("LICENSE").read_bytes())
        files.update((n, Member(c)) for n, c in detection_as(package, *_COPIED).items())
        files[f"{package}/builds.json"] = Member(json.dumps(settings, indent=2).encode())
        files[f"{package}/LICENSE"] = files[f"{wheel.info}/licenses/{package}/LICENSE"] = licence
    wheel.members = files
    return wheel
