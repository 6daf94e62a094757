"""Reads Triarch's settings in a Python build, from -Ctriarch.NAME and from [tool.triarch]."""

from __future__ import annotations

import json
import os
import re
import sys
from typing import Union

from packaging.requirements import InvalidRequirement, Requirement
from packaging.version import InvalidVersion, Version
from scikit_build_core.settings.skbuild_read_settings import SettingsReader

from triarch._backends import CPU
from triarch._model import library, settings
from triarch._model.errors import TriarchError, suggestion
from triarch._model.request import Request, Setting
from triarch._planning import defaults, resolve
from triarch._planning.arch_list import parse
from triarch._wheel.check_level import LEVELS

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

ConfigSettings = dict[str, Union[str, list[str]]]

# This maps each setting's key to its CMake option. The last four keys have no option.
_OPTIONS = {
    **{s.key: s.name for s in settings.ALL},
    **dict.fromkeys(("kernels", "import-check", "local-version", "libraries"), ""),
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


def _is_pytorch(text: str) -> bool:
    try:
        requirement = Requirement(text)
    except InvalidRequirement:  # the front end reports an invalid requirement
        return False
    marker = requirement.marker
    return requirement.name.lower() == "torch" and (not marker or marker.evaluate())


def _project_table() -> dict[str, Setting]:
    """Returns what [tool.triarch] holds, and the setting that a requirement of PyTorch implies."""
    with open("pyproject.toml", "rb") as file:
        document = tomllib.load(file)
    tools = document.get("tool", {})
    table = tools.get("triarch", {}) if isinstance(tools, dict) else tools
    if not isinstance(table, dict):
        raise TriarchError(
            f"tool.triarch in pyproject.toml is {table!r}, which is not a table.",
            "Put the settings under the heading [tool.triarch], with single brackets.",
        )
    found = {}
    if any(map(_is_pytorch, document.get("build-system", {}).get("requires", ()))):
        found[settings.TORCH.key] = Setting("ON", "[build-system] requires")
    for key, value in table.items():
        origin = f"{key} in [tool.triarch]"
        found[_known(key, origin)] = Setting(_text(value), origin)
        if any(
            isinstance(v, (dict, list)) for v in (value if isinstance(value, list) else [value])
        ):
            raise TriarchError(f"{origin} is {value!r}.", "Give a word, or a list of words.")
    return found


def _cmake_options(reader: SettingsReader) -> dict[str, Setting]:
    """Returns the definitions that scikit-build-core gives CMake. Later sources win."""
    cmake = reader.settings.cmake
    words = (*cmake.args, *Setting(os.environ.get("CMAKE_ARGS", ""), "CMAKE_ARGS").as_words())
    found = filter(None, (re.fullmatch(r"-D(\w+)(?::\w+)?=(.*)", word) for word in words))
    defines = {**cmake.define, **{define[1]: define[2] for define in found}, "SKBUILD": "2"}
    return {name: Setting(_text(value), f"the option {name}") for name, value in defines.items()}


class BuildSettings:
    """The settings of one call of a hook, which runs in the project's folder."""

    def __init__(self, config_settings: ConfigSettings | None) -> None:
        self._given = dict(config_settings or {})
        self._ours: dict[str, Setting] = {}
        self.others: ConfigSettings = {}
        for key, value in self._given.items():
            prefix, _, name = key.partition(".")
            if prefix.lower() == "triarch":
                self._ours[_known(name, f"-C{key}")] = Setting(_text(value), f"-C{key}")
            else:
                self.others[key] = value
        table = {name: s for name, s in _project_table().items() if name not in self._ours}
        in_file = {_OPTIONS[name]: setting for name, setting in table.items() if _OPTIONS[name]}
        held = defaults.that_hold(self._users_request(), in_file) if in_file else {}
        for name, setting in table.items():
            # An overridden setting is still passed, as empty, since a build folder may cache it.
            option = _OPTIONS[name]
            self._ours[name] = held.get(option, setting._replace(value="")) if option else setting

    @property
    def kernels(self) -> bool:
        """Returns whether to run CMake at all."""
        return "kernels" not in self._ours or self._ours["kernels"].as_switch()

    @property
    def import_check(self) -> str:
        value, origin = self._ours.get("import-check", ("error", ""))
        if value.lower() not in LEVELS:
            raise TriarchError(f"{origin} is '{value}'.", "Set it to error, warn or off.")
        return value.lower()

    @property
    def local_version(self) -> str:
        value, origin = self._ours.get("local-version", ("", ""))
        try:
            return (value and Version(f"0+{value}").local) or ""
        except InvalidVersion:
            fix = "Give letters and digits with dots between them, such as sm90.gfx942."
            raise TriarchError(f"{origin} is '{value}'.", fix) from None

    @property
    def libraries(self) -> list[str]:
        """Returns the vendor libraries that the project links, as names in `library.NAMES`."""
        value, origin = self._ours.get("libraries", ("", ""))
        names = [name.removeprefix("triarch::") for name in re.findall(r"[^\s,;]+", value.lower())]
        for name in (name for name in names if name not in library.NAMES):
            raise TriarchError(
                f"'{name}' in {origin} is not a library.",
                suggestion(name, library.NAMES),
                f"The libraries are {', '.join(library.NAMES)}.",
            )
        return names

    def each_backend(self) -> list[ConfigSettings]:
        """Returns each build's settings. Several vendors get a build each, plus a CPU build."""
        lists = resolve.several_vendors(self.request())
        if not lists:
            return [self._given]
        folder = SettingsReader.from_file("pyproject.toml", self.others).settings.build_dir
        return [
            {
                **self._given,
                **({"build-dir": f"{folder}/{name}"} if folder else {}),
                f"cmake.define.{settings.ARCH.name}": words,
                "triarch.arch": words,
                "triarch.backend": name,
                "triarch.require-gpu": "off",
            }
            for name, words in {**lists, CPU.name: ""}.items()
        ]

    def request(self) -> Request:
        """Returns what CMake will be asked, as far as the settings tell."""
        theirs = {**{f"cmake.define.{k}": v for k, v in self.defines().items()}, **self.others}
        options = _cmake_options(SettingsReader.from_file("pyproject.toml", theirs, state="wheel"))
        return Request(options, os.environ).with_origins(self._options())

    def _users_request(self) -> Request:
        """Returns what the person who builds the project asks for, ignoring pyproject.toml."""
        options = _cmake_options(SettingsReader({}, self.others, state="wheel"))
        return Request({**self._options(), **options}, os.environ)

    def origins(self) -> str:
        """Returns the value of `ORIGINS`, so that CMake's planner can name what the user wrote."""
        return json.dumps(self._options())

    def _options(self) -> dict[str, Setting]:
        return {_OPTIONS[name]: setting for name, setting in self._ours.items() if _OPTIONS[name]}

    def defines(self) -> dict[str, str]:
        """Returns the settings as CMake options."""
        return {name: setting.value for name, setting in self._options().items()}

    def check(self) -> None:
        """Refuses a misspelt value here, where its origin is known. CMake makes the plan."""
        request = Request(self._options(), {})
        resolve.named_backend(request)
        self.libraries  # noqa: B018 (reading it checks it)
        if "arch" in self._ours and self._ours["arch"].value.strip():
            parse(*self._ours["arch"])
