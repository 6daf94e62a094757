"""The result of argsort on a device, for keys of a library that Triarch does not know."""

from __future__ import annotations

from typing import Any

from triarch._kernels import Positions, View

DLPACK_CPU, DLPACK_CUDA, DLPACK_ROCM, DLPACK_MANAGED, DLPACK_ONEAPI = 1, 2, 10, 13, 14


class DeviceArray:
    """Computed int64 indices, which any library can take through DLPack or CUDA's interface."""

    def __init__(self, like: Any, view: View) -> None:
        if hasattr(like, "__dlpack_device__") and like.__dlpack_device__()[0] != DLPACK_MANAGED:
            kind, number = like.__dlpack_device__()
        else:
            kind, number = view.dlpack_type, view.device
        self._device = int(kind), max(number, 0)
        self._memory = Positions(view, *self._device)
        self.shape = (view.length(),)
        if view.dlpack_type != DLPACK_ONEAPI:
            self.__cuda_array_interface__ = {
                "version": 3,
                "shape": self.shape,
                "typestr": "<i8",
                "data": (self._memory.address, False),
            }

    def __len__(self) -> int:
        return self.shape[0]

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._device

    def __dlpack__(
        self,
        *,
        stream: object = None,
        max_version: object = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        if copy or dl_device not in (None, self._device):
            raise BufferError("This array can be shared on its own device, but not copied.")
        return self._memory.capsule()
