"""Reads Triarch's profiles and a project's own, and works out what they mean on a backend."""

from __future__ import annotations

import os
import re
import shlex
import stat
from typing import Any, NamedTuple

from triarch._backends import BACKENDS
from triarch._model import settings as triarch_settings
from triarch._model.errors import TriarchError, suggestion
from triarch._model.request import Request
from triarch._planning.resolve import split_profiles
from triarch._system import locations
from triarch._system.files import read_json

FORMAT = 1
FILE = "TriarchProfiles.json"
MOST_PROFILES, MOST_INCLUDES = 1000, 10000  # in one file
_KEYS = ("reason", "risk", "includes", "compile", "run")
_FIX = "docs/tuning.md in Triarch's sources shows the form."


class Profile(NamedTuple):
    reason: str
    risk: str
    includes: list[str]
    compile: dict[str, list[str]]
    run: dict[str, dict[str, str]]


class ProfileSettings(NamedTuple):
    """The effect of some profiles on one backend. `idle` names those that have none there."""

    flags: tuple[str, ...]
    variables: dict[str, str]
    idle: tuple[str, ...]


def _texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(v, str) and "\0" not in v for v in value)


def _variables(value: object) -> bool:
    return (
        isinstance(value, dict)
        and all(re.fullmatch(r"[A-Za-z_]\w*", name) for name in value)
        and _texts(list(value.values()))
    )


def _checked(name: str, entry: Any, path: str) -> Profile:
    def refuse(problem: str) -> TriarchError:
        return TriarchError(f"cannot use the profile '{name}' in {path}.", problem, _FIX)

    if not re.fullmatch(r"[a-z0-9][a-z0-9_.-]*", name) or not isinstance(entry, dict):
        raise refuse("It must be an object, named with small letters, digits, '_', '.' and '-'.")
    for key in entry.keys() - _KEYS:
        raise refuse(f"'{key}' is not one of {', '.join(_KEYS)}. {suggestion(key, _KEYS)}")
    empty = Profile("", "", [], {}, {})
    profile = empty._replace(**entry)
    if not _texts([profile.reason, profile.risk]) or not _texts(profile.includes):
        raise refuse("reason and risk must be text, and includes a list of names.")
    for key, is_good, form in (
        ("compile", _texts, "a list of flags"),
        ("run", _variables, "variables with text for values"),
    ):
        table = getattr(profile, key)
        if not isinstance(table, dict) or not all(map(is_good, table.values())):
            raise refuse(f"{key} must give each backend {form}.")
        for backend in table.keys() - BACKENDS.keys():
            raise refuse(f"'{backend}' is not one of {', '.join(BACKENDS)}.")
    # CMake would split a flag at ';', and expand '$<'.
    if any(re.search(r";|\$<|\n", flag) for flags in profile.compile.values() for flag in flags):
        raise refuse("A flag cannot hold ';', '$<' or a line break.")
    return profile


def _read(path: str) -> dict[str, Profile]:
    document = read_json(path, "profiles", _FIX)
    what = f"cannot read the profiles {path}."
    if not isinstance(document, dict) or not isinstance(document.get("profiles"), dict):
        raise TriarchError(what, "It has no object under the key profiles.", _FIX)
    if document.get("format") != FORMAT:
        problem = f"Its format is {document.get('format')!r}, and this Triarch reads {FORMAT}."
        raise TriarchError(what, problem, _FIX)
    found = {name: _checked(name, entry, path) for name, entry in document["profiles"].items()}
    includes = sum(len(profile.includes) for profile in found.values())
    if len(found) > MOST_PROFILES or includes > MOST_INCLUDES:
        raise TriarchError(
            what,
            f"It has {len(found)} profiles with {includes} includes, and the limits are "
            f"{MOST_PROFILES} and {MOST_INCLUDES}.",
            "Take out those that are not used.",
        )
    return found


def _anyone_can_write(path: str) -> bool:
    return bool(os.stat(path).st_mode & stat.S_IWOTH)


def project_file(folder: str) -> str:
    """Returns the file of profiles in this folder or the nearest above it, or else nothing.

    The search does not go up into a folder that anyone can write, such as /tmp.
    """
    folder = os.path.abspath(folder)
    while not os.path.exists(os.path.join(folder, FILE)):
        above = os.path.dirname(folder)
        if above == folder or _anyone_can_write(above):
            return ""
        folder = above
    return os.path.join(folder, FILE)


def distrust(path: str) -> TriarchError | None:
    """Returns an error if anyone can write the file or its folder, and so choose its flags."""
    if not os.path.exists(path):
        return None
    real = os.path.realpath(path)
    for place in (os.path.dirname(os.path.abspath(path)), os.path.dirname(real), real):
        if _anyone_can_write(place):
            return TriarchError(
                f"the profiles in {path} are not read, as anyone can write {place}.",
                f"If they are yours, run `chmod o-w {shlex.quote(place)}`, or work in a folder "
                "of your own.",
            )
    return None


class Profiles:
    def __init__(self, own_file: str = "") -> None:
        if refusal := distrust(own_file):
            raise refusal
        built_in = _read(os.path.join(locations.presets_dir(), "profiles.json"))
        own = _read(own_file) if own_file else {}
        # A later Triarch may add a profile of the same name, so the project's wins.
        self.by_name = {**built_in, **own}

    def _parts(self, names: list[str], origin: str) -> list[str]:
        """Returns the named profiles and all that they include, each after its own includes."""
        done: dict[str, None] = {}
        # The profiles that are being expanded, each with the includes that it has left.
        path = {"": iter(names)}
        while path:
            within = next(reversed(path))
            name = next(path[within], None)
            if name is None:
                done[path.popitem()[0]] = None
            elif name not in self.by_name:
                where = f"the profile {within}" if within else origin
                raise TriarchError(
                    f"'{name}' in {where} is not a profile.",
                    suggestion(name, self.by_name),
                    f"The profiles are {', '.join(self.by_name)}.",
                    f"Add your own in {FILE}, in a folder that not everyone can write.",
                )
            elif name in path:
                raise TriarchError(f"the profile {name} includes itself.", f"Mend {FILE}.")
            elif name not in done:
                path[name] = iter(self.by_name[name].includes)
        return list(done)[:-1]

    def settings(self, names: list[str], backend: str, origin: str) -> ProfileSettings:
        """Returns the profiles' flags and variables on a backend.

        Each profile counts once, where it first appears. Of two values of a variable, the later
        wins.
        """
        flags: list[str] = []
        variables: dict[str, str] = {}
        idle = []
        for name in self._parts(names, origin):
            part = self.by_name[name]
            flags += part.compile.get(backend, [])
            variables.update(part.run.get(backend, {}))
            if (part.compile or part.run) and not (
                part.compile.get(backend) or part.run.get(backend)
            ):
                idle.append(name)
        return ProfileSettings(tuple(flags), variables, tuple(idle))


def idle_note(settings: ProfileSettings, backend: str) -> list[str]:
    return [f"The profile {name} has no meaning on {backend}." for name in settings.idle]


class Chosen(NamedTuple):
    """The profiles that a request names."""

    known: Profiles
    names: tuple[str, ...]
    origin: str

    def on(self, backend: str) -> ProfileSettings:
        return self.known.settings(list(self.names), backend, self.origin)


def file_for(request: Request) -> str:
    """Returns the project's profile file, searching up from CMake's source folder or else "."."""
    source = request.option("CMAKE_SOURCE_DIR")
    return project_file(source.value if source else ".")


def chosen(request: Request) -> Chosen:
    setting = request.get(triarch_settings.PROFILE.name)
    if not setting:
        return Chosen(Profiles(), (), "")
    known = Profiles(file_for(request))
    return Chosen(known, tuple(split_profiles(setting.value)), setting.origin)
