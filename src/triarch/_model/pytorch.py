"""An installed PyTorch, and what an extension for it is built with."""

from __future__ import annotations

from typing import NamedTuple


class PyTorch(NamedTuple):
    """What the files of one installation say about it."""

    folder: str
    version: str  # such as 2.8.0+cu128
    backend: str = ""  # whose GPUs it uses; empty if it is built for the CPU alone
    toolkit: str = ""  # the version of that vendor's toolkit, such as 12.8
    cxx11_abi: bool = True  # the value of _GLIBCXX_USE_CXX11_ABI

    def as_json(self) -> dict[str, object]:
        """The form that a plan prints and a wheel records. It names no folder."""
        return {name: value for name, value in self._asdict().items() if name != "folder"}


class Extension(NamedTuple):
    """What triarch::torch holds."""

    standard: int  # of C++
    include_dirs: tuple[str, ...]
    definitions: tuple[str, ...]
    vendor_definitions: tuple[str, ...]  # that sources in the other vendor's dialect do not get
    device_definitions: tuple[str, ...]  # that only device sources get
    files: tuple[str, ...]
    python_library: str  # which only an extension that uses PyTorch's pybind11 types needs


class PyTorchSupport(NamedTuple):
    """How a PyTorch for one vendor's GPUs is used. The facts are torch.utils.cpp_extension's."""

    device: str  # ends the names of its GPU libraries, as in libc10_cuda
    definitions: tuple[str, ...] = ()
    device_definitions: tuple[str, ...] = ()
    # Patterns of the include folders, in site-packages, of the vendor's wheels that it depends on.
    wheel_headers: tuple[str, ...] = ()
