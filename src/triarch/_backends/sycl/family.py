"""The part of the sycl backend that a wheel takes along."""

from triarch._backends.sycl import arch, detect, places
from triarch._model.family import Family

FAMILY = Family(detect, arch, places.RUNTIME, portable_arch=arch.PORTABLE)
