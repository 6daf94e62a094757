"""Makes a Kokkos subproject follow the plan, and checks any other Kokkos against the plan.

A project sets Kokkos's options after the plan is made. So `describe` writes down what the plan
means for Kokkos, and cmake/detail/kokkos.cmake brings that back to `main` when Kokkos turns up.
"""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from triarch._backends import GPU_BACKENDS
from triarch._backends.common.variables import needed_flags
from triarch._model.backend import GpuBackend
from triarch._model.errors import TriarchError
from triarch._model.kokkos import AS_LANGUAGE, KokkosBuild
from triarch._model.plan import Plan
from triarch._model.request import Request, Setting
from triarch._system.quoting import cmake_error, cmake_text

_ENABLE, _ARCH = "Kokkos_ENABLE_", "Kokkos_ARCH_"
# With these Kokkos backends the project's own compiler offloads, and the plan's is not used.
_DIRECTIVES = ("OPENMPTARGET", "OPENACC")


@dataclass(frozen=True)
class Wanted:
    """What the plan means for Kokkos."""

    backend: str
    architectures: list[str]
    summary: str  # the backend and the architectures with their reasons, for messages
    compiler: str  # empty if the plan has no device compiler
    host_compiler: str
    flags: list[str]  # the flags that any use of the device compiler needs
    roots: dict[str, str]  # the environment variables from which Kokkos takes the toolkit
    build: KokkosBuild

    @property
    def gpu(self) -> GpuBackend | None:
        return GPU_BACKENDS.get(self.backend)

    @property
    def switch(self) -> str:
        """Returns the Kokkos option that turns on the plan's backend."""
        return _ENABLE + self.backend.upper()

    @property
    def host_only(self) -> str:
        return f"set {self.switch}=OFF to keep Kokkos on the host"


def describe(plan: Plan, request: Request) -> str:
    """Returns, as JSON, what `main` needs to know of the plan."""
    summary = f"The plan is for {plan.backend} ({plan.backend_reason})"
    if plan.names:
        summary += f" and {' '.join(plan.names)} ({plan.arch_reason})"
    build, roots = KokkosBuild(), {}
    if plan.toolchain:
        writer, names = plan.target.flags, GPU_BACKENDS[plan.backend].toolchain.roots
        build = writer.kokkos(plan, request.environment)
        roots = {name: path for name, path in writer.environment(plan).items() if name in names}
    wanted = Wanted(
        backend=plan.backend,
        architectures=list(plan.names),
        summary=f"{summary}.",
        compiler=plan.toolchain.compiler if plan.toolchain else "",
        host_compiler=plan.host_compiler.program,
        flags=needed_flags(plan),
        roots=roots,
        build=build,
    )
    return json.dumps(asdict(wanted))


def _is_on(value: str) -> bool:
    return not Setting(value, "").is_off


def _turned_on(given: Mapping[str, str], prefix: str) -> list[str]:
    """Returns the names of the options that start with `prefix` and are on, less that prefix."""
    on = (name for name, value in given.items() if _is_on(value))
    return [name.removeprefix(prefix) for name in on if name.startswith(prefix)]


def _gpu_architectures(names: Iterable[str]) -> Iterator[tuple[str, list[str]]]:
    """Yields each of Kokkos's names that is a GPU's, with the architectures that it means."""
    for name in names:
        for arch in (gpu.arch for gpu in GPU_BACKENDS.values()):
            for word in arch.respell(name.lower(), "KOKKOS_ARCH"):
                found = arch.group(word) or tuple(filter(None, [arch.read(word)]))
                yield name, [each.name for each in found] or [word]


def _other_backend(wanted: Wanted, devices: list[str]) -> str:
    """Returns a GPU backend among Kokkos's devices that is not the plan's, or else ""."""
    others = (name for name in GPU_BACKENDS if name != wanted.backend)
    return next((name for name in others if name.upper() in devices), "")


def _serves(wanted: Wanted, name: str, architectures: list[str]) -> bool:
    """Returns whether a Kokkos built for its architecture `name` runs wherever the plan does."""
    gpu = wanted.gpu
    if name == wanted.build.arch.upper() and len(wanted.architectures) == 1:
        return True
    return gpu is not None and all(
        any(
            gpu.arch.read(built) and gpu.arch.runs_on(built, gpu.arch.base(planned))
            for built in architectures
        )
        for planned in wanted.architectures
    )


def _architecture(wanted: Wanted, given: Mapping[str, str], source: Path) -> str:
    """Returns Kokkos's name for the architecture: the user's if one is on, or else the plan's."""
    if len(wanted.architectures) > 1:
        raise TriarchError(
            f"Kokkos builds for one architecture, and the plan has {len(wanted.architectures)}.",
            wanted.summary,
            f"Name one in TRIARCH_ARCH, with a build tree for each, or {wanted.host_only}.",
        )
    own = dict(_gpu_architectures(_turned_on(given, _ARCH)))
    for name, architectures in own.items():
        if not _serves(wanted, name, architectures):
            raise TriarchError(
                f"the option {_ARCH}{name} is on, which would build Kokkos for another GPU.",
                wanted.summary,
                f"Turn that option off, or set TRIARCH_ARCH={architectures[0]}.",
            )
    name = next(iter(own), wanted.build.arch.upper())
    # Kokkos ignores an architecture that it does not know, and builds for this machine's GPU.
    table = source / "cmake/kokkos_arch.cmake"
    if not name or (table.exists() and name not in re.split(r"\W", _text_of(table))):
        raise TriarchError(
            f"the Kokkos in {source} has no option {_ARCH}{name or '...'} "
            f"for {wanted.architectures[0]}.",
            wanted.summary,
            f"Use a newer Kokkos, turn on its own option for that GPU, or {wanted.host_only}.",
        )
    return name


def _compiles_as_language(wanted: Wanted, given: Mapping[str, str]) -> bool:
    """Returns whether Kokkos is to be compiled in CMake's device language, and not as C++.

    Kokkos keeps its own way of compiling if the user set that up and it reaches the plan's
    compiler.
    """
    build = wanted.build
    if not build.language_options:
        if build.finds_compiler:
            return False
        raise TriarchError(
            f"Kokkos compiles its {build.device} code with the C++ compiler, and that is "
            f"{wanted.host_compiler}.",
            wanted.summary,
            f"Configure with `--fresh -DCMAKE_CXX_COMPILER={wanted.compiler}`, or "
            f"{wanted.host_only}.",
        )
    if AS_LANGUAGE not in given:
        return not (wanted.switch in given and build.finds_compiler)
    if not _is_on(given[AS_LANGUAGE]) and not build.finds_compiler:
        raise TriarchError(
            f"the option {AS_LANGUAGE} is {given[AS_LANGUAGE]}, so Kokkos would not be compiled by "
            f"the plan's {wanted.compiler}.",
            f"Turn that option on, or {wanted.host_only}.",
        )
    return _is_on(given[AS_LANGUAGE])


def options_for(wanted: Wanted, given: Mapping[str, str], source: Path) -> dict[str, str]:
    """Returns the options to build the Kokkos in `source` with, given the user's options."""
    devices = _turned_on(given, _ENABLE)
    if other := _other_backend(wanted, devices):
        raise TriarchError(
            f"the option {_ENABLE}{other.upper()} is on, so Kokkos would be built for {other}.",
            wanted.summary,
            f"Turn that option off, or set TRIARCH_BACKEND={other}.",
        )
    if not wanted.gpu or set(devices).intersection(_DIRECTIVES):
        return {}
    if not _is_on(given.get(wanted.switch, "ON")):
        # AS_LANGUAGE is set too, or Kokkos would cache a default that later looks like the user's.
        return {wanted.switch: "OFF", AS_LANGUAGE: given.get(AS_LANGUAGE, "OFF")}
    if not wanted.compiler:
        raise TriarchError(
            f"Kokkos needs a compiler for {wanted.backend}, and none is usable.",
            f"Run `triarch plan` to see what is missing, or {wanted.host_only}.",
        )
    arch = _architecture(wanted, given, source)
    more = {AS_LANGUAGE: "OFF", **wanted.build.options}
    if _compiles_as_language(wanted, given):
        more.update(wanted.build.language_options)
    more = {name: given.get(name, value) for name, value in more.items()}
    return {wanted.switch: "ON", _ARCH + arch: "ON", **more}


def _status(text: str) -> str:
    return f"message(STATUS {cmake_text(f'Triarch: {text}')})"


def _warning(*lines: str) -> str:
    return f"message(WARNING {cmake_text(cmake_error(TriarchError(*lines)))})"


def _when_kokkos_is_read(code: str) -> str:
    return f"cmake_language(DEFER CALL cmake_language EVAL CODE {cmake_text(code)})"


def _give_toolchain(wanted: Wanted, language: str) -> Iterator[str]:
    for flag in wanted.flags:
        for step in ("compile", "link"):
            option = f"$<$<{step.upper()}_LANGUAGE:{language}>:{flag.replace('>', '$<ANGLE-R>')}>"
            yield f"add_{step}_options({cmake_text(option)})"
    for name, path in {**wanted.roots, **wanted.build.package_roots}.items():
        variable, before = f"ENV{{{name}}}", os.environ.get(name)
        yield f"set({variable} {cmake_text(path)})"
        yield _when_kokkos_is_read(
            f"unset({variable})" if before is None else f"set({variable} {cmake_text(before)})"
        )


def _fit_links(build: KokkosBuild) -> Iterator[str]:
    """Yields commands that link Kokkos's users as host programs, after Triarch's device link."""
    if build.relocatable:
        marker = "$<BUILD_INTERFACE:triarch::separable>"
        yield _when_kokkos_is_read(
            f"set_property(TARGET kokkoscore APPEND PROPERTY INTERFACE_LINK_LIBRARIES {marker})"
        )
    for option in build.device_link_options:
        core = "TARGET kokkoscore PROPERTY INTERFACE_LINK_OPTIONS"
        yield _when_kokkos_is_read(
            f"get_property(_triarch_options {core})\n"
            f"list(REMOVE_ITEM _triarch_options {cmake_text(option)})\n"
            f'set_property({core} "${{_triarch_options}}")'
        )


def _set_options(options: Mapping[str, str], given: Mapping[str, str]) -> Iterator[str]:
    """Yields commands that cache the options, as Kokkos reads only the cache.

    The user's own cache entries stay as they are.
    """
    for name, value in options.items():
        kind = "BOOL" if name.startswith((_ENABLE, _ARCH)) else "STRING"
        write = (
            f'set({name} {cmake_text(value)} CACHE {kind} "From Triarch\'s plan" FORCE)\n'
            f'set(_TRIARCH_SET_{name} {cmake_text(value)} CACHE INTERNAL "")'
        )
        is_users = name in given and _is_on(given[name]) == _is_on(value)
        yield f"if(NOT DEFINED CACHE{{{name}}})\n{write}\nendif()" if is_users else write
        yield f"set({name} {cmake_text(value)} PARENT_SCOPE)"


def steer(wanted: Wanted, given: Mapping[str, str], source: Path) -> Iterator[str]:
    """Yields the commands that a function runs in Kokkos's folder, at the end of its project()."""
    options = options_for(wanted, given, source)
    yield from _set_options(options, given)
    if not wanted.gpu or not options:
        return
    # Kokkos derived KOKKOS_COMPILE_LANGUAGE from its options before project(), so it is set again.
    on_gpu = _is_on(options[wanted.switch])
    language = wanted.gpu.toolchain.language if on_gpu and _is_on(options[AS_LANGUAGE]) else "CXX"
    yield f"set(KOKKOS_COMPILE_LANGUAGE {language} PARENT_SCOPE)"
    if not on_gpu:
        yield _status(f"note: Kokkos is built for the host alone, as {wanted.switch} is OFF.")
        return
    yield from _give_toolchain(wanted, language)
    yield from _fit_links(wanted.build)
    yield _status(f"Kokkos follows the plan, for {wanted.backend} and {wanted.architectures[0]}.")


def _text_of(path: Path) -> str:
    return os.fsdecode(path.read_bytes())


def check(wanted: Wanted, package: Path, host_is_meant: bool, remedy: str) -> Iterator[str]:
    """Compares the plan with a configured or installed Kokkos, by the package that it wrote."""
    record = package / "KokkosConfigCommon.cmake"
    if not record.is_file():
        yield _warning(
            f"cannot tell what this project's Kokkos is built for, as there is no {record}.",
            wanted.summary,
            "Point Kokkos_DIR at the CMake package that Kokkos installs.",
        )
        return
    lists = dict(re.findall(r"(?im)^set\(Kokkos_(DEVICES|ARCH) (.*)\)", _text_of(record)))
    devices, names = (lists.get(key, "").split(";") for key in ("DEVICES", "ARCH"))
    what = f"the Kokkos in {package} is built for"
    if other := _other_backend(wanted, devices):
        fix = f"{remedy}, or set TRIARCH_BACKEND={other}."
        raise TriarchError(f"{what} {other}.", wanted.summary, fix)
    if not wanted.gpu or set(devices).intersection(_DIRECTIVES):
        return
    if wanted.backend.upper() in devices:
        for name, architectures in _gpu_architectures(names):
            if not _serves(wanted, name, architectures):
                fix = f"{remedy}, or set TRIARCH_ARCH={architectures[0]}."
                raise TriarchError(f"{what} {name} alone.", wanted.summary, fix)
    elif not host_is_meant:
        yield _warning(
            f"{what} the host alone ({' '.join(devices)}), so its kernels will not run on the GPU.",
            wanted.summary,
            f"{remedy}. Then {wanted.host_only}, if that is meant.",
        )


def _commands(wanted: Wanted, step: str, folder: Path, given: Mapping[str, str]) -> Iterator[str]:
    if step == "configuring":
        return steer(wanted, given, folder)
    is_off = not _is_on(given.get(wanted.switch, "ON"))
    if step == "installed":
        return check(wanted, folder, is_off, "Point Kokkos_DIR at one that fits the plan")
    # A Kokkos that did not follow the plan has cached OFF as its default, not as the user's choice.
    remedy = "Call triarch_enable_gpu() before Kokkos is added and configure with --fresh"
    return check(wanted, folder, is_off and step == "steered", remedy)


def main(description: str, step: str, folder: str, *options: str) -> int:
    """Prints CMake commands. Each of the options is NAME=VALUE.

    `step` is "configuring" with Kokkos's source folder, or at the end of the project "steered",
    "unsteered" or "installed" with the folder of its package.
    """
    fields = json.loads(description)
    wanted = Wanted(**{**fields, "build": KokkosBuild(**fields["build"])})
    given = {name: value for name, _, value in (each.partition("=") for each in options) if value}
    try:
        commands = list(_commands(wanted, step, Path(folder), given))
    except TriarchError as error:
        commands = [f"message(FATAL_ERROR {cmake_text(cmake_error(error))})"]
    sys.stdout.buffer.write(os.fsencode("\n".join(commands)))
    return 0
