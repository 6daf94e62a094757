"""Reads compilers and their flags from settings, in each form that CMake takes."""

from __future__ import annotations

import os
import shlex
import shutil

from triarch._model.errors import TriarchError
from triarch._model.request import Request, Setting
from triarch._model.toolchain import Command, ToolchainSource

_LAUNCHERS = ("ccache", "sccache", "buildcache", "distcc", "icecc")


def program(request: Request, name: str) -> str | None:
    """Returns the absolute path of a program that is named by path or is on the request's PATH."""
    found = shutil.which(name, path=request.environment.get("PATH", os.defpath))
    return os.path.abspath(found) if found else None


def parse(request: Request, text: str, more: Setting | None = None) -> Command | None:
    """Parses a compiler command from a path, a CMake list or shell words; None if not a program.

    `more` holds the arguments that CMake has split off from the command.
    """
    try:
        words = text.split(";") if ";" in text else shlex.split(text)
    except ValueError:
        words = [text]
    words = [*([text] if program(request, text) else words), *(more.as_words() if more else ())]
    launched = len(words) > 1 and os.path.basename(words[0]) in _LAUNCHERS
    paths = [program(request, word) or "" for word in words[: 1 + launched]]
    if not paths or not all(paths):
        return None
    return Command(paths[-1], tuple(words[len(paths) :]), tuple(paths[:-1]))


def named(request: Request, setting: Setting, more: Setting | None = None) -> Command:
    """Returns the compiler that a setting names, or raises an error if it is not a program."""
    found = parse(request, setting.value, more)
    if not found:
        raise TriarchError(
            f"{setting.origin} is '{setting.value}', which is not a program.",
            "Give the compiler's path, or unset it.",
        )
    return found


def arguments_of(request: Request, option: str, setting: Setting) -> Setting | None:
    """Returns <option>_ARG1, where CMake keeps the compiler's arguments of an enabled language."""
    return request.option(f"{option}_ARG1") if setting == request.option(option) else None


def host_compiler(request: Request) -> Command | None:
    """Returns the project's C++ compiler, if there is one."""
    option = "CMAKE_CXX_COMPILER"
    for setting in request.ranked([option], ["CXX"]):
        return parse(request, setting.value, arguments_of(request, option, setting))
    return parse(request, "c++")


def _language_flags(request: Request, language: str) -> list[Setting]:
    """Returns the settings that make up the language's flags in CMake, for the known build type."""
    build_type = request.option("CMAKE_BUILD_TYPE")
    name = f"CMAKE_{language}_FLAGS"
    given = [request.option(name)]
    if not given[0]:
        given = [request.variable(f"{language}FLAGS"), request.option(f"{name}_INIT")]
    if build_type:
        name += f"_{build_type.value.upper()}"
        given.append(request.option(name) or request.option(f"{name}_INIT"))
    return [setting for setting in given if setting]


def user_flags(request: Request, source: ToolchainSource) -> list[str]:
    """Returns the user's flags that CMake passes, which can decide what the compiler accepts."""
    return [
        flag for setting in _language_flags(request, source.language) for flag in setting.as_words()
    ]


def flag_settings(request: Request, source: ToolchainSource) -> list[Setting]:
    """Returns all the settings from which flags reach the compiler."""
    options, variables = source.compilers
    compiler = list(request.ranked(options, variables))[:1]
    more = (request.option(f"{options[0]}_ARG1"), *map(request.variable, source.flag_variables))
    return [*compiler, *filter(None, more), *_language_flags(request, source.language)]


def with_parts_in_flags(request: Request, source: ToolchainSource) -> Request:
    """Returns the request with each flag such as --rocm-path turned into the option it acts as.

    The compiler obeys such a flag over any setting, so the plan must too.
    """
    options = {}
    for setting in flag_settings(request, source):
        if not any(flag in setting.value for flag in source.part_flags):
            continue
        words = setting._replace(value=setting.value.replace(";", " ")).as_words()
        for word, following in zip(words, [*words[1:], ""]):
            flag, _, value = word.partition("=")
            if flag in source.part_flags:
                origin = f"{flag} in {setting.origin}"
                options[source.part_flags[flag]] = Setting(value or following, origin)
    return request.with_options(options)
