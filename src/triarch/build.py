"""A PEP 517 build backend that wraps scikit-build-core and builds for the planned GPUs.

A project selects it with `build-backend = "triarch.build"`. Every hook takes `config_settings`, the
front end's `-C` options. Keys that start with `triarch.` are Triarch's settings, and the rest go to
scikit-build-core. On a bad setting, a hook prints the error and exits with status 2.
"""

from __future__ import annotations

import contextlib
import json
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from scikit_build_core import build as _backend

from triarch._backends import pytorch
from triarch._model.errors import TriarchError
from triarch._model.plan import PLAN_FILE
from triarch._model.request import ORIGINS
from triarch._model.settings import ARCH
from triarch._model.several_vendors import NEEDS_AN_EXTENSION, ONE_OF_SEVERAL
from triarch._system import locations
from triarch._system.files import write_atomically
from triarch._wheel import archive, assemble, merge, requirements, verify
from triarch._wheel.settings import BuildSettings, ConfigSettings

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_editable",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
    "prepare_metadata_for_build_editable",
    "prepare_metadata_for_build_wheel",
]


@contextlib.contextmanager
def _reporting() -> Iterator[None]:
    try:
        yield
    except TriarchError as error:
        print(error, file=sys.stderr)
        raise SystemExit(2) from None


def _passed_on(config_settings: ConfigSettings | None, *, compiles: bool = False) -> Any:
    """Returns the settings to pass to scikit-build-core, which refuses keys it does not know."""
    with _reporting():
        settings = BuildSettings(config_settings)
        others = settings.others
        if not settings.kernels:
            return {**others, "wheel.cmake": "false"}
        if not compiles:
            return others
        settings.check()
        defines = {
            "Triarch_DIR": locations.cmake_dir(),
            "TRIARCH_PYTHON": sys.executable,
            **settings.defines(),
        }
        return {**{f"cmake.define.{name}": value for name, value in defines.items()}, **others}


@contextlib.contextmanager
def _environment(changes: dict[str, str]) -> Iterator[None]:
    before = dict(os.environ)
    os.environ.update(changes)
    try:
        yield
    finally:
        for name in changes:
            del os.environ[name]
        os.environ.update((name, before[name]) for name in changes if name in before)


def _parallel_level() -> dict[str, str]:
    """Returns CMake's variable for MAX_JOBS, with which PyTorch's users bound a build's memory."""
    jobs, variable = os.environ.get("MAX_JOBS", "").strip(), "CMAKE_BUILD_PARALLEL_LEVEL"
    if jobs and not (jobs.isascii() and jobs.isdecimal() and int(jobs)):
        raise TriarchError(f"MAX_JOBS is '{jobs}'.", "Set it to a number of jobs, or unset it.")
    return {variable: jobs} if jobs and not os.environ.get(variable) else {}


def _build(
    hook: Callable[..., str], config_settings: ConfigSettings, metadata: str | None, *, alone: bool
) -> assemble.Build:
    """Runs scikit-build-core once in a temporary folder, and checks the wheel against its plan."""
    passed, editable = _passed_on(config_settings, compiles=True), hook is _backend.build_editable
    with tempfile.TemporaryDirectory() as aside:
        plan_file = Path(aside, "plan.json")
        changes = {PLAN_FILE: str(plan_file), **_parallel_level()}
        if alone:
            changes[ORIGINS] = BuildSettings(config_settings).origins()
        else:  # TRIARCH_ARCH and the build folder cover all builds, and must not override ours
            changes.update({ARCH.name: "", ONE_OF_SEVERAL: "1"})
            changes["SKBUILD_BUILD_DIR"] = str(config_settings.get("build-dir", ""))
        with _environment(changes):
            path = Path(aside, hook(aside, passed, metadata))
        plan = json.loads(plan_file.read_text()) if plan_file.exists() else {}
        build = assemble.Build(archive.Wheel(path), plan)
        # The project may have found PyTorch by itself, with find_package(Torch).
        if plan and "torch" not in plan and merge.links_pytorch(build.wheel.members):
            found = pytorch.read(pytorch.installed_folder())
            plan.update({"torch": found.as_json()} if found else {})
        copied = assemble.add_libtriarch(build)
        # An editable wheel may hold no binary at all.
        has_sources = Path(f"{plan_file}.device-sources").exists() and not editable
        verify.holds_plan(path, plan, has_device_sources=has_sources, copied=copied)
    return build


def _with_plan(
    hook: Callable[..., str],
    folder: str,
    config_settings: ConfigSettings | None,
    metadata: str | None,
) -> str:
    """Builds the wheel, and writes it to `folder` only once it is complete and checked."""
    with _reporting():
        settings, editable = BuildSettings(config_settings), hook is _backend.build_editable
        check, label = settings.import_check, settings.local_version
        each = settings.each_backend() if settings.kernels else [config_settings or {}]
        if editable and len(each) > 1:
            raise TriarchError(
                "an editable install is for this machine, and so for one vendor.",
                "Name only that vendor's architectures, or native.",
            )
        builds = []
        for one in each:
            builds.append(_build(hook, one, None if label else metadata, alone=len(each) == 1))
            if len(each) > 1 and not merge.extensions(builds[-1].wheel.members):
                raise TriarchError(*NEEDS_AN_EXTENSION)
            if len(each) > 1 and not builds[-1].plan:
                what = (
                    "several vendors are named, and the project never calls triarch_enable_gpu()."
                )
                raise TriarchError(what, "Call it, or name no architectures.")
        wheel = assemble.assemble(builds, check, editable=editable)
        verify.suits_label(wheel, [build.plan for build in builds if build.plan])
        if label:
            wheel.set_local_version(label)
        os.makedirs(folder, exist_ok=True)
        write_atomically(os.path.join(folder, wheel.name), wheel.as_bytes())
    return wheel.name


def _toolchain_wheels(config_settings: ConfigSettings | None) -> list[str]:
    with _reporting():
        settings = BuildSettings(config_settings)
        each = map(BuildSettings, settings.each_backend() if settings.kernels else [])
        lists = (requirements.for_build(one.request(), one.libraries) for one in each)
        return list(dict.fromkeys(name for names in lists for name in names))


def _metadata(hook: Callable[..., str], folder: str, config_settings: ConfigSettings | None) -> str:
    with _reporting():
        label = BuildSettings(config_settings).local_version
    name = hook(folder, _passed_on(config_settings))
    if not label:
        return name
    info = Path(folder, name).rename(Path(folder, archive.with_local_version(name, label)))
    text = archive.metadata_for(info.name, (info / "METADATA").read_bytes())
    write_atomically(str(info / "METADATA"), text)
    return info.name


def build_wheel(
    wheel_directory: str,
    config_settings: ConfigSettings | None = None,
    metadata_directory: str | None = None,
) -> str:
    """Builds a wheel that records its plan, and returns its file name.

    The wheel is written to `wheel_directory`. `config_settings` holds the front end's `-C` options,
    and `metadata_directory` is the .dist-info folder from `prepare_metadata_for_build_wheel`, if
    that hook was called. If several vendors are named, the wheel holds a build for each of them and
    one for the CPU.
    """
    return _with_plan(_backend.build_wheel, wheel_directory, config_settings, metadata_directory)


def build_editable(
    wheel_directory: str,
    config_settings: ConfigSettings | None = None,
    metadata_directory: str | None = None,
) -> str:
    """Builds an editable wheel (PEP 660), and returns its file name.

    The parameters are those of `build_wheel`. An editable install can be for only one vendor.
    """
    return _with_plan(_backend.build_editable, wheel_directory, config_settings, metadata_directory)


def build_sdist(sdist_directory: str, config_settings: ConfigSettings | None = None) -> str:
    """Builds a source distribution in `sdist_directory`, and returns its file name."""
    return _backend.build_sdist(sdist_directory, _passed_on(config_settings))


def get_requires_for_build_wheel(config_settings: ConfigSettings | None = None) -> list[str]:
    """Returns the requirements that must be installed before `build_wheel` runs.

    They are scikit-build-core's, and the wheels of any toolchain that the machine lacks.
    """
    theirs = _backend.get_requires_for_build_wheel(_passed_on(config_settings))
    return [*theirs, *_toolchain_wheels(config_settings)]


def get_requires_for_build_editable(config_settings: ConfigSettings | None = None) -> list[str]:
    """Returns the requirements that must be installed before `build_editable` runs.

    They are scikit-build-core's, and the wheels of any toolchain that the machine lacks.
    """
    theirs = _backend.get_requires_for_build_editable(_passed_on(config_settings))
    return [*theirs, *_toolchain_wheels(config_settings)]


def get_requires_for_build_sdist(config_settings: ConfigSettings | None = None) -> list[str]:
    """Returns scikit-build-core's requirements for `build_sdist`, which needs no toolchain."""
    return _backend.get_requires_for_build_sdist(_passed_on(config_settings))


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: ConfigSettings | None = None
) -> str:
    """Writes the wheel's .dist-info folder without compiling, and returns its name.

    The folder is created in `metadata_directory`.
    """
    return _metadata(_backend.prepare_metadata_for_build_wheel, metadata_directory, config_settings)


def prepare_metadata_for_build_editable(
    metadata_directory: str, config_settings: ConfigSettings | None = None
) -> str:
    """Writes the editable wheel's .dist-info folder without compiling, and returns its name.

    The folder is created in `metadata_directory`.
    """
    hook = _backend.prepare_metadata_for_build_editable
    return _metadata(hook, metadata_directory, config_settings)
