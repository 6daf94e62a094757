"""The flags of the languages that CMake has not enabled, though sources may be written in them."""

from __future__ import annotations

import shlex
from collections.abc import Mapping, Sequence

from triarch._cmake.commands import Commands
from triarch._cmake.setup import Setup

# These are CMake's default flags for each configuration.
_DEFAULTS = {
    "DEBUG": "-g",
    "RELEASE": "-O3 -DNDEBUG",
    "RELWITHDEBINFO": "-O2 -g -DNDEBUG",
    "MINSIZEREL": "-Os -DNDEBUG",
}
_OWN_DEFAULTS = {("CUDA", "MINSIZEREL"): "-O1 -DNDEBUG", ("SYCL", "DEBUG"): "-g -O0"}
_OLDER_DEFAULTS = {("HIP", "DEBUG"): "-g -O"}  # as in CMake 3.25


def are_cmakes(configuration: str, words: Sequence[str]) -> bool:
    """Returns whether the words are CMake's defaults for a configuration, named in capitals."""
    special = {**_OWN_DEFAULTS, **_OLDER_DEFAULTS}
    texts = [text for (_, name), text in special.items() if name == configuration]
    return any(
        set(words) == set(text.split()) for text in (_DEFAULTS.get(configuration, ""), *texts)
    )


def initialise(
    commands: Commands, language: str, variables: Mapping[str, str], environment: Mapping[str, str]
) -> None:
    """Caches a language's flags as enabling it would, so that a project can add to them."""
    name = f"CMAKE_{language}_FLAGS"
    starts = {name: (environment.get(f"{language}FLAGS", ""), variables.get(f"{name}_INIT", ""))}
    for configuration, usual in _DEFAULTS.items():
        own = _OWN_DEFAULTS.get((language, configuration), usual)
        starts[f"{name}_{configuration}"] = (variables.get(f"{name}_{configuration}_INIT", ""), own)
    for entry, parts in starts.items():
        described = f"Flags for sources that are written in {language}"
        commands.add("set", entry, " ".join(parts).strip(), "CACHE", "STRING", described)
    commands.add("mark_as_advanced", *starts)


def beside(
    setup: Setup, variables: Mapping[str, str], language: str
) -> tuple[dict[str, str], dict[str, str]]:
    """Returns the flags that go before CMAKE_<language>_FLAGS, and those after, keyed by origin."""
    given = setup.flags_in_environment.get(language, {})
    before = {name: text for name, text in given.items() if "APPEND" not in name}
    if language == "CXX":  # after a launcher such as ccache, ARG1 starts with the compiler
        words = shlex.split(variables.get("CMAKE_CXX_COMPILER_ARG1", ""))
        start = next((i for i, word in enumerate(words) if word.startswith("-")), len(words))
        before["the C++ compiler's arguments"] = shlex.join(words[start:])
    name = f"CMAKE_{language}_STANDARD_INCLUDE_DIRECTORIES"
    folders = filter(None, variables.get(name, "").split(";"))
    before[name] = shlex.join(word for folder in folders for word in ("-isystem", folder))
    return before, {name: text for name, text in given.items() if "APPEND" in name}
