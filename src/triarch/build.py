"""A build backend: scikit-build-core's, told what Triarch chooses for this machine."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterator
from typing import Any

from scikit_build_core import build as _backend

from triarch import locations
from triarch.build_settings import BuildSettings, ConfigSettings
from triarch.errors import TriarchError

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


def build_wheel(
    wheel_directory: str,
    config_settings: ConfigSettings | None = None,
    metadata_directory: str | None = None,
) -> str:
    settings = _passed_on(config_settings, compiles=True)
    return _backend.build_wheel(wheel_directory, settings, metadata_directory)


def build_editable(
    wheel_directory: str,
    config_settings: ConfigSettings | None = None,
    metadata_directory: str | None = None,
) -> str:
    settings = _passed_on(config_settings, compiles=True)
    return _backend.build_editable(wheel_directory, settings, metadata_directory)


def build_sdist(sdist_directory: str, config_settings: ConfigSettings | None = None) -> str:
    return _backend.build_sdist(sdist_directory, _passed_on(config_settings))


def get_requires_for_build_wheel(config_settings: ConfigSettings | None = None) -> list[str]:
    return _backend.get_requires_for_build_wheel(_passed_on(config_settings))


def get_requires_for_build_editable(config_settings: ConfigSettings | None = None) -> list[str]:
    return _backend.get_requires_for_build_editable(_passed_on(config_settings))


def get_requires_for_build_sdist(config_settings: ConfigSettings | None = None) -> list[str]:
    return _backend.get_requires_for_build_sdist(_passed_on(config_settings))


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: ConfigSettings | None = None
) -> str:
    return _backend.prepare_metadata_for_build_wheel(
        metadata_directory, _passed_on(config_settings)
    )


def prepare_metadata_for_build_editable(
    metadata_directory: str, config_settings: ConfigSettings | None = None
) -> str:
    settings = _passed_on(config_settings)
    return _backend.prepare_metadata_for_build_editable(metadata_directory, settings)
