"""Builds the request of a CMake build tree from its variables and from earlier configures."""

from __future__ import annotations

import json
import os
import re
from typing import Any

from triarch._backends import GPU_BACKENDS
from triarch._backends.common.search import TREE_COMPILER
from triarch._cmake.project.records import read_report
from triarch._model import settings
from triarch._model.paths import split_paths
from triarch._model.request import ORIGINS, Request, Setting
from triarch._planning.resolve import ALL_SETTINGS, several_vendors

_FROM_THE_COMMAND_LINE = "No help, variable specified on the command line."


def read_variables(path: str) -> dict[str, str]:
    """Returns CMake's variables by name.

    NAME.cached is a cache entry's value. If that value is in force, NAME.help is its description.
    """
    variables = {}
    for record in filter(None, read_report(path)):
        name, value = record["name"], record["value"]
        variables[name] = "" if re.search("(^|-)NOTFOUND$", value) else value
        if "cached" in record:
            variables[f"{name}.cached"] = record["cached"]
        if record.get("cached") == value:
            variables[f"{name}.help"] = record["help"]
    return variables


def _locate_snapshots(text: str, variables: dict[str, str], known: dict[str, str]) -> str:
    """Returns the snapshots' absolute paths.

    CMake runs this in the build tree, so a relative path is resolved once and then kept in `known`.
    """
    if text not in known or not all(map(os.path.exists, known[text].split(";"))):
        bases = (os.environ.get("PWD", ""), variables["CMAKE_SOURCE_DIR"])
        paths = []
        for path in split_paths(text):
            places = [os.path.abspath(os.path.join(base, path)) for base in bases]
            paths.append(next(filter(os.path.exists, places), places[0]))
        known[text] = ";".join(paths)
    return known[text]


def defaults(variables: dict[str, str], tree: dict[str, Any]) -> dict[str, str]:
    """Returns the cache entries that are not the user's request.

    CMake or a package wrote them, or they were cached after the plan. Packages relabel the user's
    entries as their own, so `tree` remembers who set each entry.
    """
    found, given = {}, {}
    for backend in GPU_BACKENDS.values():
        for name in (name for name in backend.settings if f"{name}.help" in variables):
            value = variables[name]
            before = (tree.get("defaults", {}).get(name), variables.get(f"_TRIARCH_DEFAULT_{name}"))
            is_users = (
                variables[f"{name}.help"] == _FROM_THE_COMMAND_LINE
                or tree.get("given", {}).get(name) == value
            )
            is_new = before == (None, None) and name not in tree.get("given", {})
            if not is_users and (
                value in before or (is_new and backend.is_cmake_default(name, variables))
            ):
                found[name] = value
            elif value:
                given[name] = value
    tree.update(defaults=found, given=given)
    return found


def request_of(variables: dict[str, str], tree: dict[str, Any]) -> Request:
    """Returns the request, with the environment settings that `tree` kept from earlier configures.

    A build reconfigures by itself, often in a shell without the variables of the first configure.
    So the tree keeps those variables, as CMake keeps CXX.
    """
    options = {name: Setting(value, f"the option {name}") for name, value in variables.items()}
    options[TREE_COMPILER] = Setting(tree.get("compiler", ""), "")
    kept = {k: v for k, v in tree.get("environment", {}).items() if k not in os.environ}
    environment = {**os.environ, **kept}
    tree["environment"] = {k: environment[k] for k in ALL_SETTINGS if k in environment}
    origins = {name: Setting(*pair) for name, pair in json.loads(os.getenv(ORIGINS, "{}")).items()}
    request = Request(options, environment, frozenset(kept)).with_origins(origins)
    if machine := request.get(settings.MACHINE.name):
        located = _locate_snapshots(machine.value, variables, tree.setdefault("snapshots", {}))
        return request.with_options({settings.MACHINE.name: Setting(located, machine.origin)})
    return request


def for_the_first_vendor(request: Request) -> tuple[Request, dict[str, str]]:
    """Returns the request for the first vendor, and the architectures of each other vendor.

    Only Triarch's own build can take several vendors. Any other request is returned unchanged.
    """
    beside, own = request.option("_TRIARCH_BUILT_BESIDE"), request.option(settings.ARCH.name)
    if beside and own:  # this is the nested tree of one of those other vendors
        return request.for_one_vendor(own.value, frozenset(beside.value.split(";"))), {}
    able = request.option("_TRIARCH_TAKES_SEVERAL_VENDORS")
    lists = several_vendors(request) if able and not able.is_off else {}
    if not lists:
        return request, {}
    first = lists.pop(next(iter(lists)))
    return request.for_one_vendor(first, frozenset(lists)), lists
