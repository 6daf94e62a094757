"""Checks that a binary's kernels have the grids that were declared for them."""

from __future__ import annotations

from triarch._grids.declaration import UNIFORM, Declaration
from triarch._grids.names import instance_name
from triarch._inspect import containers
from triarch._model.errors import TriarchError
from triarch._model.image import Kernel

_SAYS = {True: "uniform", False: "built for any grid", None: "of a form that does not say"}


def _kernels(paths: list[str]) -> list[tuple[str, Kernel]]:
    images = (image for path in paths for bundle in containers.read(path) for image in bundle)
    return list(dict.fromkeys((image.arch, k) for image in images for k in image.kernels))


def prove(declared: Declaration, target: str, objects: list[str], binary: list[str]) -> str:
    """Returns a summary if the kernels are as declared, and raises TriarchError otherwise.

    `binary` has the linked file, if there is one.
    """
    kernels = _kernels(binary or objects)
    # The binary also holds the kernels of the static libraries that it links, which are left out
    # here. With -fgpu-rdc they cannot be, as the objects have no machine code to compare with.
    if own := {kernel.symbol for _, kernel in _kernels(objects)}:
        kernels = [(arch, kernel) for arch, kernel in kernels if kernel.symbol in own]
    declared.require_known((kernel.symbol for _, kernel in kernels), f"the binary of {target}")
    kinds = [(arch, k, kind) for arch, k in kernels if (kind := declared.kind_of(k.symbol))]
    if not kinds:
        raise TriarchError(f"the binary of {target} has no kernels whose grids could be checked.")
    wrong = [
        f"{instance_name(k.symbol)} is declared {kind}, and for {arch} it is {_SAYS[k.uniform]}."
        for arch, k, kind in kinds
        if k.uniform != (kind == UNIFORM)
    ]
    if wrong:
        raise TriarchError(
            f"the binary of {target} disagrees with its declaration.",
            *wrong,
            "Build it again. Setting grids needs clang 18 and code object version 5, and for a "
            "file with both kinds optimisation too.",
        )
    names = " ".join(dict.fromkeys(arch for arch, _, _ in kinds))
    return f"{target}: {len({k.symbol for _, k, _ in kinds})} kernels are as declared, for {names}."
