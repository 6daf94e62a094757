"""Links the vendor's runtime to whatever holds device code, and chooses the compiler that links."""

from __future__ import annotations

import os

from triarch._cmake.decisions import files
from triarch._cmake.decisions.sources import Contents
from triarch._cmake.decisions.tree import Tree
from triarch._cmake.project.expressions import literal
from triarch._cmake.project.records import Target
from triarch._model.errors import TriarchError

DEVICE = "triarch::device"


def choose_linker(tree: Tree, contents: Contents) -> None:
    target = contents.target
    if target.values["LINKER_LANGUAGE"]:
        return
    if target.values["TYPE"] == "EXECUTABLE" and "Fortran" in contents.host_languages:
        # A Fortran main program needs its own compiler's start-up code.
        tree.commands.set(target.name, "LINKER_LANGUAGE", "Fortran")
    elif tree.language.host_links:
        tree.commands.set(target.name, "LINKER_LANGUAGE", "CXX")


def _link_runtime(tree: Tree, target: Target) -> None:
    # A project that links the installed library may have no plan, so the library's install
    # interface names this build's runtime.
    needed = []
    if not target.is_linked:
        needed += [*tree.language.link_libraries, *tree.language.exported_libraries]
        needed += tree.project.tree.list("THREAD_LIBRARIES")
    needed += filter(None, [tree.setup.newer_libstdcxx])
    installed = [f"$<INSTALL_INTERFACE:{each}>" for each in needed]
    tree.commands.extend_property(target.name, "LINK_LIBRARIES", [DEVICE])
    tree.commands.extend_property(target.name, "INTERFACE_LINK_LIBRARIES", [DEVICE, *installed])


def _pass_on_mpi(tree: Tree, target: Target) -> None:
    """Gives device sources MPI's include folder when the C++ compiler is a wrapper such as mpicxx.

    FindMPI then names no folder, and the device compiler does not go through that wrapper.
    """
    folders = target.folder.values.list("CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES")
    with_mpi = (f for f in folders if f != "/usr/include" and os.path.exists(f"{f}/mpi.h"))
    if tree.language.name != "CXX" and (folder := next(with_mpi, None)):
        option = tree.for_device_sources(literal(f"-I{folder}"))
        tree.commands.extend_property(target.name, "COMPILE_OPTIONS", [option])


def _refuse_kokkos(tree: Tree, target: Target) -> None:
    """Refuses a target that links a SYCL Kokkos.

    It is called for plans whose compiler links Kokkos's device code and Triarch's in different
    ways.
    """
    for core in (link.target for link in tree.links.linked(target)):
        is_kokkos = core and core.name in ("kokkoscore", "Kokkos::kokkoscore")
        if core and is_kokkos and "-fsycl" in core.values["INTERFACE_COMPILE_OPTIONS"]:
            raise TriarchError(
                f"{target.name} has device sources and links Kokkos.",
                f"{tree.setup.compiler_title} cannot link the two for "
                f"{' '.join(tree.setup.architectures)}.",
                f"Make {target.name} with plain add_executable() or add_library(), or set "
                "TRIARCH_ARCH=spir64.",
            )


def decide(tree: Tree, everything: list[Contents]) -> None:
    for target in tree.project.targets:
        if not target.compiles and target.calls:
            tree.commands.extend_property(target.name, "INTERFACE_LINK_LIBRARIES", [DEVICE])
    # $<TARGET_OBJECTS> brings an OBJECT library's device code, but not the runtime that it needs.
    objects = {c.target for c in everything if c.needs_runtime and c.target.is_object_library}
    for contents in everything:
        target = contents.target
        if contents.needs_runtime:
            _pass_on_mpi(tree, target)
            if not tree.setup.links_with_kokkos:
                _refuse_kokkos(tree, target)
        elif not objects or objects.isdisjoint(files.object_libraries(tree, target)):
            continue
        _link_runtime(tree, target)
        choose_linker(tree, contents)
