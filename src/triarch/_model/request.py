"""What the user asked for, and where. This is the order of settings for every way in:

1. Options: CMake's variables, a command's --name, and pip's -Ctriarch.name.
2. The environment, and for a build tree what it remembers of an earlier one.
3. A project's defaults, of which `_planning/defaults.py` keeps those that contradict neither.
"""

from __future__ import annotations

import shlex
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from triarch._model import settings
from triarch._model.errors import TriarchError
from triarch._model.paths import split_paths

# In this variable, the build backend tells CMake's planner where its options came from.
ORIGINS = "_TRIARCH_ORIGINS"
# In this variable, `triarch env --dialect cuda` names the toolkit folder that it wrote.
OWN_TOOLKIT = "TRIARCH_CUDA_TOOLKIT"
_SWITCHES = {
    **dict.fromkeys(("on", "1", "true", "yes", "y"), True),
    **dict.fromkeys(("off", "0", "false", "no", "n"), False),
}


class Setting(NamedTuple):
    """A value, and where it came from in words that an error can use."""

    value: str
    origin: str

    def as_switch(self) -> bool:
        """Returns the value as a Boolean, or raises an error unless it means ON or OFF."""
        if self.value.lower() not in _SWITCHES:
            raise TriarchError(f"{self.origin} is '{self.value}'.", "Set it to ON or OFF.")
        return _SWITCHES[self.value.lower()]

    def as_words(self) -> list[str]:
        """Returns the value split into words as a shell would split it."""
        try:
            return shlex.split(self.value)
        except ValueError as error:
            what = f"{self.origin} is '{self.value}', which cannot be split into flags: {error}."
            raise TriarchError(what, "Mend its quotes.") from None

    @property
    def is_off(self) -> bool:
        """Returns whether the value is OFF, IGNORE or the like, which in CMake names nothing."""
        return _SWITCHES.get(self.value.lower()) is False or self.value.lower() == "ignore"

    def has_no_effect(self, why: str) -> str:
        """Returns the note that tells the user why this setting is ignored."""
        return f"'{self.value}' in {self.origin} has no effect, as {why}."


class Request:
    """The user's request. An empty value is no value.

    `options` are CMake variables, or what stands for them on a command line or in pip's settings.
    `remembered` names the variables in `environment` that a build tree kept from an earlier run.
    `other_vendors` names the backends that are built beside this request's, and heed their own
    settings. `asked` collects the names of the options that are looked up, in any copy too.
    """

    def __init__(
        self,
        options: Mapping[str, Setting],
        environment: Mapping[str, str],
        remembered: frozenset[str] = frozenset(),
        other_vendors: frozenset[str] = frozenset(),
        asked: set[str] | None = None,
    ) -> None:
        self._options = options
        self.environment = environment
        self._remembered = remembered
        self.other_vendors = other_vendors
        self.asked = set() if asked is None else asked

    def option(self, name: str) -> Setting | None:
        """Returns an option, without falling back to the environment."""
        self.asked.add(name)
        value, origin = self._options.get(name) or ("", "")
        return Setting(value.strip(), origin) if value.strip() else None

    def variable(self, name: str) -> Setting | None:
        """Returns an environment variable. A path into Triarch's own toolkit counts as unset."""
        value = self.environment.get(name, "").strip()
        if self.is_in_own_toolkit(value):
            return None
        which = "an earlier configure's" if name in self._remembered else "the"
        return Setting(value, f"{name} in {which} environment") if value else None

    def is_in_own_toolkit(self, path: str) -> bool:
        """Returns whether the path is in the toolkit that `triarch env --dialect cuda` wrote."""
        folder = self.environment.get(OWN_TOOLKIT)
        return bool(folder) and f"{path}/".startswith(f"{folder}/")

    def get(self, name: str) -> Setting | None:
        """Returns the option of this name, or else the environment variable."""
        return self.option(name) or self.variable(name)

    def ranked(self, options: Sequence[str], variables: Sequence[str] = ()) -> dict[Setting, str]:
        """Returns those of several competing settings that are set, with names, strongest first.

        Each name is looked up both as an option and in the environment, and options rank higher.
        Among options, the names in `options` come first; in the environment, those in `variables`.
        """
        found = [(self.option(name), name) for name in (*options, *variables)]
        found += [(self.variable(name), name) for name in (*variables, *options)]
        return {setting: name for setting, name in found if setting}

    def with_options(self, options: Mapping[str, Setting]) -> Request:
        """Returns a copy in which these options replace any of the same names."""
        merged = {**self._options, **options}
        return Request(merged, self.environment, self._remembered, self.other_vendors, self.asked)

    def with_origins(self, sources: Mapping[str, Setting]) -> Request:
        """Returns a copy in which each option that has its value from `sources` has that origin."""
        options = ((name, self.option(name), source) for name, source in sources.items())
        return self.with_options(
            {n: source for n, option, source in options if option and option.value == source.value}
        )

    def for_one_vendor(self, architectures: str, other_vendors: frozenset[str]) -> Request:
        """Returns a copy whose TRIARCH_ARCH holds only `architectures`, at the same precedence."""
        options, environment = dict(self._options), dict(self.environment)
        if option := self.option(settings.ARCH.name):
            options[settings.ARCH.name] = option._replace(value=architectures)
        else:
            environment[settings.ARCH.name] = architectures
        return Request(options, environment, self._remembered, other_vendors, self.asked)

    def snapshots(self) -> list[str]:
        """Returns the snapshot files that TRIARCH_MACHINE lists."""
        setting = self.get(settings.MACHINE.name)
        return split_paths(setting.value) if setting else []
