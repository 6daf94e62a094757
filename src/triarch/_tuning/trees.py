"""Builds a project in a tree for each compile profile."""

from __future__ import annotations

import json
import os
import tempfile
from pathlib import Path
from typing import NamedTuple

from triarch._model.errors import TriarchError
from triarch._model.plan import PLAN_FILE
from triarch._system import locations, process
from triarch._system.files import write_atomically

_SECONDS = 24 * 3600


class Project(NamedTuple):
    source: Path
    root: Path  # the folder that holds the build trees
    defines: dict[str, str]
    environment: dict[str, str]  # variables added to this process's environment

    def tree(self, profile: str) -> Path:
        return self.root / profile

    def cache_variables(self, profile: str) -> dict[str, str]:
        """Returns a tree's CMake options, which select this Triarch unless the user names one."""
        usual = {"CMAKE_BUILD_TYPE": "Release"}
        if "CMAKE_PREFIX_PATH" not in self.defines:
            usual["Triarch_DIR"] = locations.cmake_dir()
        return {**usual, **self.defines, "TRIARCH_PROFILE": profile}

    def _cmake(self, profile: str, step: str, arguments: list[str], **variables: str) -> None:
        environment = {**os.environ, **self.environment, **variables}
        outcome = process.run(["cmake", *arguments], _SECONDS, environment)
        self.root.mkdir(parents=True, exist_ok=True)
        log = self.root / f"{profile}.{step}.log"
        write_atomically(str(log), outcome.output + outcome.errors)
        if outcome.failure:
            raise TriarchError(f"it fails to {step}: {outcome.complaint()} (see {log})")

    def configure(self, profile: str) -> str:
        """Configures a tree afresh, so that it keeps no old options, and returns the backend."""
        defines = [f"-D{name}={value}" for name, value in self.cache_variables(profile).items()]
        with tempfile.TemporaryDirectory() as folder:
            plan = Path(folder, "plan.json")
            arguments = ["--fresh", "-S", str(self.source), "-B", str(self.tree(profile)), *defines]
            self._cmake(profile, "configure", arguments, **{PLAN_FILE: str(plan)})
            if not plan.exists():
                raise TriarchError("it does not call triarch_enable_gpu(), so profiles miss it")
            return str(json.loads(plan.read_text())["backend"])

    def build(self, profile: str) -> None:
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(min(os.cpu_count() or 1, 8))
        configuration = self.cache_variables(profile)["CMAKE_BUILD_TYPE"]
        arguments = ["--build", str(self.tree(profile)), "--config", configuration, "-j", jobs]
        self._cmake(profile, "build", arguments)
