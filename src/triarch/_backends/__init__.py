"""The backends. Each is a folder here, and no code outside that folder tests for its name."""

from triarch._backends import cpu, cuda, hip, sycl
from triarch._model.backend import Backend

CPU = cpu.BACKEND
# The order of these backends settles a tie between vendors.
GPU_BACKENDS = {backend.name: backend for backend in (cuda.BACKEND, hip.BACKEND, sycl.BACKEND)}
BACKENDS: dict[str, Backend] = {**GPU_BACKENDS, CPU.name: CPU}
