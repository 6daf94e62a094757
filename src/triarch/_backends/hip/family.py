"""The part of the hip backend that is copied into a wheel."""

from triarch._backends.hip import arch, detect, places
from triarch._model.family import Family

FAMILY = Family(detect, arch, places.RUNTIME, aliases=("rocm",))
