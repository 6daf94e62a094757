"""Triarch's settings in a Python build: -Ctriarch.NAME, the environment, then [tool.triarch]."""

from __future__ import annotations

import os
import sys
from typing import Union

from triarch.architectures.parse import parse
from triarch.errors import TriarchError, suggestion
from triarch.planning import wishes
from triarch.settings import Request, Setting

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

ConfigSettings = dict[str, Union[str, list[str]]]

_OPTIONS = {
    "backend": "TRIARCH_BACKEND",
    "arch": "TRIARCH_ARCH",
    "machine": "TRIARCH_MACHINE",
    "require-gpu": "TRIARCH_REQUIRE_GPU",
    "kernels": "",
}


def _text(value: object) -> str:
    return ";".join(map(str, value)) if isinstance(value, list) else str(value)


def _known(name: str, origin: str) -> str:
    name = name.lower().replace("_", "-")
    if name not in _OPTIONS:
        raise TriarchError(
            f"{origin} is not a setting.",
            suggestion(name, _OPTIONS),
            f"The settings are {', '.join(_OPTIONS)}.",
        )
    return name


class BuildSettings:
    """The settings of one call of a hook, which runs in the project's folder."""

    def __init__(self, config_settings: ConfigSettings | None) -> None:
        with open("pyproject.toml", "rb") as file:
            table = tomllib.load(file).get("tool", {}).get("triarch", {})
        self._ours: dict[str, Setting] = {}
        self.others: ConfigSettings = {}
        for key, value in table.items():
            origin = f"{key} in [tool.triarch]"
            name = _known(key, origin)
            # The project's file holds defaults, which whoever builds it may override.
            if not os.environ.get(_OPTIONS[name], "").strip():
                self._ours[name] = Setting(_text(value), origin)
        for key, value in (config_settings or {}).items():
            prefix, _, name = key.partition(".")
            if prefix.lower() == "triarch":
                self._ours[_known(name, f"-C{key}")] = Setting(_text(value), f"-C{key}")
            else:
                self.others[key] = value

    @property
    def kernels(self) -> bool:
        """Whether to run CMake at all."""
        return "kernels" not in self._ours or self._ours["kernels"].as_switch()

    def _options(self) -> dict[str, Setting]:
        return {_OPTIONS[name]: setting for name, setting in self._ours.items() if _OPTIONS[name]}

    def defines(self) -> dict[str, str]:
        """The settings as CMake options."""
        return {name: setting.value for name, setting in self._options().items()}

    def check(self) -> None:
        """Refuses a misspelt value here, where its origin is known. CMake makes the plan."""
        request = Request(self._options(), {})
        wishes.named_backend(request)
        if "arch" in self._ours and self._ours["arch"].value.strip():
            parse(*self._ours["arch"])
