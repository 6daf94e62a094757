"""Decides which files are device sources, and refuses a source that CMake would leave out."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from triarch._cmake.decisions import files, missing
from triarch._cmake.decisions.files import File
from triarch._cmake.decisions.tree import Tree
from triarch._cmake.project.records import Call, Folder, Target, Values
from triarch._model.errors import TriarchError

VENDORS_LANGUAGES = ("CUDA", "HIP")


class DeviceSource(NamedTuple):
    file: File
    written_in: tuple[str, ...]  # the languages whose flags it gets, its main one first


@dataclass(eq=False)
class Contents:
    """What a target compiles."""

    target: Target
    device_sources: list[DeviceSource]
    host_sources: list[File]
    calls: list[Call]  # its own, and those of the INTERFACE libraries that it uses
    dialect: str
    needs_runtime: bool  # Triarch, and not CMake alone, makes some of its sources device sources

    @property
    def host_languages(self) -> set[str]:
        return {file.language for file in self.host_sources} - {""}


def _dialect(tree: Tree, calls: list[Call]) -> str:
    found = ""
    for call in (call for call in calls if call.values["DIALECT"]):
        dialect = call.values["DIALECT"].upper()
        if tree.language.name not in VENDORS_LANGUAGES:
            raise TriarchError(
                f"{call.text}: DIALECT {dialect} needs the cuda or the hip backend, and this tree "
                f"has {tree.setup.backend}, whose compiler has no __global__ kernels and no such "
                "runtime.",
                "Set TRIARCH_BACKEND, or make the target only where TRIARCH_BACKEND_USED is one "
                "of those.",
            )
        if found and found != dialect:
            raise TriarchError(f"{call.text}: its DIALECT is already {found}. A target has one.")
        found = dialect
    return found


def _calls(tree: Tree, target: Target) -> list[Call]:
    calls = list(target.calls)
    for library in filter(None, (link.target for link in tree.links.used(target))):
        if library.calls and not library.compiles:
            text = f"{target.name}, which links {library.name}"
            calls += (call._replace(text=text) for call in library.calls)
    return calls


def _written_in(file: File, dialect: str, fallback: str) -> tuple[str, ...]:
    if file.written_in == "CXX":
        return ("CXX", dialect) if dialect else ("CXX",)
    return (dialect or file.written_in or fallback,)


def _is_astray(tree: Tree, file: File) -> bool:
    """Returns whether CMake would leave a vendor's source out, or build it for another vendor."""
    if file.language in VENDORS_LANGUAGES:
        return tree.language.name not in (file.language, "CXX")
    return not file.language and file.written_in in VENDORS_LANGUAGES


def _contents(tree: Tree, target: Target) -> Contents:
    calls = _calls(tree, target)
    dialect, own = _dialect(tree, calls), tree.language.enabled_as
    given = {file.path for call in calls for file in files.given_in(tree, target, call)}
    contents = Contents(target, [], [], calls, dialect, bool(target.keyword("ADDS_SOURCES")))
    for file in files.of(tree, target):
        is_made_one = file.path in given or (bool(calls) and _is_astray(tree, file))
        if is_made_one or file.language == own != "CXX":
            contents.device_sources.append(DeviceSource(file, _written_in(file, dialect, own)))
            contents.needs_runtime |= is_made_one
        else:
            contents.host_sources.append(file)
    if contents.needs_runtime:
        tree.require_plan_at(target, "compiles device sources")
    return contents


def _add_generators(tree: Tree, everything: list[Contents]) -> None:
    """Adds the source that defines cuRAND's host functions to DIALECT CUDA targets on AMD."""
    in_cuda = [each for each in everything if each.dialect == "CUDA" != tree.language.name]
    linkers = missing.linkers(tree, "triarch::rand") if in_cuda else []
    if not linkers:
        return
    from triarch._dialect.cuda_on_hip import GENERATORS  # imported late: few projects need it

    # A static library may leave triarch::rand to the program that links it.
    libraries = {link.target for linker in linkers for link in tree.links.linked(linker)}
    file = File(f"{tree.dialect_folder}/{GENERATORS}", Values())
    for contents in in_cuda:
        target = contents.target
        if target in linkers or (target in libraries and not target.is_linked):
            tree.require_plan_at(target, "uses cuRAND")
            tree.commands.extend_property(target.name, "SOURCES", [file.path])
            contents.device_sources.append(DeviceSource(file, ("CUDA",)))
            contents.needs_runtime = True


def _left_out(tree: Tree, contents: Contents, file: File) -> TriarchError | None:
    name, what = contents.target.name, f"{contents.target.name} has the source {file.path}"
    if _is_astray(tree, file):
        fate = f"build it as {file.language}" if file.language else "leave it out"
        language = file.language or file.written_in
        dialect = f" DIALECT {language}" if tree.language.name in VENDORS_LANGUAGES else ""
        return TriarchError(
            f"{what}, and CMake would {fate}, where the backend is {tree.setup.backend}.",
            f"Write triarch_target_sources({name} <source>...{dialect}) to build it for that.",
            "Or set TRIARCH_BACKEND. If it is not to be compiled, mark it HEADER_FILE_ONLY.",
        )
    if contents.calls and file.written_in and not file.language:
        return TriarchError(
            f"{what}, and CMake would leave it out.",
            f"Add {file.written_in} to the languages in project(), or set the file's LANGUAGE.",
            "Or mark the file HEADER_FILE_ONLY if it is not to be compiled.",
        )
    return None


def _refuse_left_out(tree: Tree, contents: Contents) -> None:
    errors = (_left_out(tree, contents, file) for file in contents.host_sources)
    if error := next(filter(None, errors), None):
        if contents.target.is_built_by_default:
            raise error
        tree.fail_when_built(contents.target.name, error)


def _set_languages(tree: Tree, everything: list[Contents]) -> None:
    language = tree.language.enabled_as
    owners: dict[tuple[Folder, str], Target] = {}
    for contents in everything:
        target = contents.target
        for file, _ in contents.device_sources:
            if file.language != language and (target.folder, file.path) not in owners:
                owners[target.folder, file.path] = target
                source = ("SOURCE", file.path, "TARGET_DIRECTORY", target.name)
                tree.commands.add("set_property", *source, "PROPERTY", "LANGUAGE", language)
    for contents in everything:
        for file in contents.host_sources:
            owner = owners.get((contents.target.folder, file.path))
            if owner and (language != "CXX" or file.language):
                raise TriarchError(
                    f"{file.path} is a device source of {owner.name}, and a host source of "
                    f"{contents.target.name}.",
                    "CMake gives a file one language in a folder, so the device compiler would "
                    "build it for both.",
                    "Make one of the targets in another folder, or give it a file that includes "
                    "this one.",
                )


def decide(tree: Tree) -> list[Contents]:
    """Returns the contents of each target that compiles."""
    for target in tree.project.targets:
        _dialect(tree, target.calls)  # this also checks an INTERFACE library that nothing links
    everything = [_contents(tree, target) for target in tree.compiling]
    _add_generators(tree, everything)
    _set_languages(tree, everything)
    for contents in everything:
        _refuse_left_out(tree, contents)
    return everything
