"""The part of the sycl backend that is copied into a wheel."""

from triarch._backends.sycl import arch, detect, places
from triarch._model.family import Family

FAMILY = Family(detect, arch, places.RUNTIME, portable_arch=arch.PORTABLE)
