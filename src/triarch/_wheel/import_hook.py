"""Says so when this wheel's GPU code is imported on a machine that cannot run it.

Triarch (BSD-3-Clause) put this package into the wheel. A .pth file loads this file whenever Python
starts, so it imports nothing until one of the wheel's modules is asked for.
"""

import sys


class _Watcher:
    def __init__(self, project: str, modules: "list[str]", check: str) -> None:
        self.project, self.modules, self.check = project, modules, check

    def find_spec(self, name: str, *_: object) -> None:
        """Finds nothing itself: the usual finders come next."""
        if name not in self.modules:
            return
        from importlib import import_module

        import_module(f"{__name__}._wheel.import_check").require(self.project, __file__, self.check)
        self.modules = []


def watch(project: str, modules: "list[str]", check: str) -> None:
    if not any(isinstance(finder, _Watcher) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Watcher(project, modules, check))
