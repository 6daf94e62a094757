"""Makes Python import a wheel's extension modules through Triarch's loader.

Each wheel has a copy of this module, which its packages call first. It imports little, as a package
may never use its extensions.
"""

from __future__ import annotations

import functools
import importlib.util
import os
import sys
import warnings
from collections.abc import Sequence
from importlib.machinery import ExtensionFileLoader, ModuleSpec
from types import ModuleType

from triarch._wheel.contents import SITE, WHEEL


def _spec(name: str) -> ModuleSpec:
    """Returns the spec of the build that suits the machine, with all that it links loaded."""
    from triarch._wheel import loader

    modules = loader.prepare()["modules"]
    if name not in modules:
        raise ModuleNotFoundError(f"{name} is not built for this backend.", name=name)
    path = os.path.join(SITE, modules[name])
    spec = ModuleSpec(name, ExtensionFileLoader(name, path), origin=path)
    spec.has_location = True
    if os.path.basename(path).startswith("__init__."):
        spec.submodule_search_locations = [os.path.dirname(path)]
    return spec


class _Refused(ModuleSpec):
    """The spec of an unusable extension. Finding it works, and loading it raises the reason."""

    def __init__(self, name: str, error: ImportError) -> None:
        super().__init__(name, ExtensionFileLoader(name, ""))
        self._error = error

    @property
    def origin(self) -> str | None:
        raise self._error

    @origin.setter
    def origin(self, _: str | None) -> None:
        pass


class Finder:
    """The entry of sys.meta_path that finds this wheel's extension modules."""

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not any(name in build["modules"] for build in WHEEL["builds"].values()):
            return None
        # Asking scikit-build-core's finder lets it rebuild an editable install if necessary.
        for other in sys.meta_path if WHEEL["editable"] else ():
            if type(other).__name__ == "ScikitBuildRedirectingFinder":
                other.find_spec(name, path, target)
        try:
            return _spec(name)
        except ImportError as error:
            return _Refused(name, error)


@functools.cache
def install() -> Finder:
    """Adds the finder, and gets ready for libraries that the package loads by their paths."""
    builds = WHEEL["builds"].values()
    if any("torch" in build for build in builds):
        from triarch._wheel import pytorch_check

        pytorch_check.check_version()
    has_extensions = any(build["modules"] for build in builds)
    if not has_extensions or any(build["has_plain_libraries"] for build in builds):
        from triarch._wheel import loader

        try:
            loader.prepare()
        except ImportError as error:
            if not has_extensions:
                raise
            # The package may catch the error that its extension gives, and go on without it.
            warnings.warn(str(error), RuntimeWarning, stacklevel=2)
    sys.meta_path.insert(0, finder := Finder())
    return finder


def replace(stub: ModuleSpec) -> None:
    """Puts the extension in the place of the stub that is being imported."""
    spec = _spec(stub.name)
    module = importlib.util.module_from_spec(spec)
    sys.modules[stub.name] = module
    assert spec.loader
    spec.loader.exec_module(module)
