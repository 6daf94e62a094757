"""An installed PyTorch, and what an extension for it is built with."""

from __future__ import annotations

from typing import NamedTuple


class PyTorch(NamedTuple):
    """What the files of one installation say about it."""

    folder: str
    version: str  # such as 2.8.0+cu128
    backend: str = ""  # the backend of its GPUs; empty if it is built for the CPU alone
    toolkit: str = ""  # the version of that vendor's toolkit, such as 12.8
    cxx11_abi: bool = True  # the value of _GLIBCXX_USE_CXX11_ABI

    def as_json(self) -> dict[str, object]:
        """Returns the form that a plan prints and a wheel records, which leaves out the folder."""
        return {name: value for name, value in self._asdict().items() if name != "folder"}


class Extension(NamedTuple):
    """The contents of the CMake target triarch::torch."""

    standard: int  # the C++ standard, such as 17
    include_dirs: tuple[str, ...]
    definitions: tuple[str, ...]
    vendor_definitions: tuple[str, ...]  # withheld from sources in the other vendor's dialect
    device_definitions: tuple[str, ...]  # for device sources only
    files: tuple[str, ...]
    python_library: str  # needed only by an extension that uses PyTorch's pybind11 types


class PyTorchSupport(NamedTuple):
    """How to build against a PyTorch for one vendor's GPUs, as torch.utils.cpp_extension does."""

    device: str  # the suffix of PyTorch's GPU libraries, as in libc10_cuda
    definitions: tuple[str, ...] = ()
    device_definitions: tuple[str, ...] = ()
    # These patterns match the include folders, in site-packages, of the vendor's wheels that
    # PyTorch depends on.
    wheel_headers: tuple[str, ...] = ()
