"""The part of the hip backend that a wheel takes along."""

from triarch._backends.hip import arch, detect, places
from triarch._model.family import Family

FAMILY = Family(detect, arch, places.RUNTIME, aliases=("rocm",))
