"""The CPU, with the project's own compiler."""

from triarch._backends.cpu import cmake, flags, openmp
from triarch._model.backend import Backend

BACKEND = Backend(name="cpu", sort_library="host", flags=flags, openmp=openmp, cmake=cmake)
