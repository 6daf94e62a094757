"""A build backend: scikit-build-core's, told what Triarch chooses for this machine."""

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

from triarch._model.errors import TriarchError
from triarch._model.plan import PLAN_FILE
from triarch._system import locations
from triarch._system.files import write_atomically
from triarch._wheel import requirements
from triarch._wheel.settings import BuildSettings, ConfigSettings
from triarch._wheel.stamp import stamp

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
    """The settings for scikit-build-core, which refuses any that it does not know."""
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


def _with_plan(
    hook: Callable[..., str],
    folder: str,
    config_settings: ConfigSettings | None,
    metadata: str | None,
) -> str:
    """Builds a wheel aside, and writes it to `folder` with the plan that CMake made."""
    settings = _passed_on(config_settings, compiles=True)
    with _reporting(), tempfile.TemporaryDirectory() as aside:
        check = BuildSettings(config_settings).import_check
        plan = Path(aside, "plan.json")
        os.environ[PLAN_FILE] = str(plan)
        try:
            name = hook(aside, settings, metadata)
        finally:
            del os.environ[PLAN_FILE]
        built = Path(aside, name)
        content = (
            stamp(built, json.loads(plan.read_text()), check)
            if plan.exists()
            else built.read_bytes()
        )
        os.makedirs(folder, exist_ok=True)
        write_atomically(os.path.join(folder, name), content)
    return name


def _toolchain_wheels(config_settings: ConfigSettings | None) -> list[str]:
    with _reporting():
        settings = BuildSettings(config_settings)
        return requirements.for_build(settings.request()) if settings.kernels else []


def build_wheel(
    wheel_directory: str,
    config_settings: ConfigSettings | None = None,
    metadata_directory: str | None = None,
) -> str:
    """Builds a wheel that records its plan, and returns its file name."""
    return _with_plan(_backend.build_wheel, wheel_directory, config_settings, metadata_directory)


def build_editable(
    wheel_directory: str,
    config_settings: ConfigSettings | None = None,
    metadata_directory: str | None = None,
) -> str:
    """As `build_wheel`, for an editable install."""
    return _with_plan(_backend.build_editable, wheel_directory, config_settings, metadata_directory)


def build_sdist(sdist_directory: str, config_settings: ConfigSettings | None = None) -> str:
    """Builds a source distribution, and returns its file name."""
    return _backend.build_sdist(sdist_directory, _passed_on(config_settings))


def get_requires_for_build_wheel(config_settings: ConfigSettings | None = None) -> list[str]:
    """scikit-build-core's requirements, and the wheels of any toolchain that the machine lacks."""
    theirs = _backend.get_requires_for_build_wheel(_passed_on(config_settings))
    return [*theirs, *_toolchain_wheels(config_settings)]


def get_requires_for_build_editable(config_settings: ConfigSettings | None = None) -> list[str]:
    """As `get_requires_for_build_wheel`, for an editable install."""
    theirs = _backend.get_requires_for_build_editable(_passed_on(config_settings))
    return [*theirs, *_toolchain_wheels(config_settings)]


def get_requires_for_build_sdist(config_settings: ConfigSettings | None = None) -> list[str]:
    """scikit-build-core's requirements. A source distribution needs no toolchain."""
    return _backend.get_requires_for_build_sdist(_passed_on(config_settings))


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: ConfigSettings | None = None
) -> str:
    """Writes the wheel's .dist-info folder without compiling, and returns its name."""
    return _backend.prepare_metadata_for_build_wheel(
        metadata_directory, _passed_on(config_settings)
    )


def prepare_metadata_for_build_editable(
    metadata_directory: str, config_settings: ConfigSettings | None = None
) -> str:
    """As `prepare_metadata_for_build_wheel`, for an editable install."""
    settings = _passed_on(config_settings)
    return _backend.prepare_metadata_for_build_editable(metadata_directory, settings)
