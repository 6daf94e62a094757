"""The part of the cuda backend that is copied into a wheel."""

from triarch._backends.cuda import arch, detect, places
from triarch._model.family import Family

FAMILY = Family(detect, arch, places.RUNTIME, least_driver=arch.least_driver)
