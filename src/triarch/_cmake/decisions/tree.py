"""What all the decisions about a build tree share."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from triarch._cmake.commands import Commands
from triarch._cmake.project.links import Links
from triarch._cmake.project.records import Project, Target
from triarch._cmake.setup import Setup
from triarch._model.errors import TriarchError
from triarch._model.language import DeviceLanguage
from triarch._system.quoting import cmake_error


@dataclass
class Tree:
    """A project, its plan, and the commands that have been decided so far."""

    project: Project
    setup: Setup
    answers: dict[str, object] = field(default_factory=dict)  # probe results, kept between runs
    commands: Commands = field(default_factory=Commands)
    _links: dict[str | None, Links] = field(default_factory=dict)
    _listed: set[Target] = field(default_factory=set)

    @property
    def language(self) -> DeviceLanguage:
        if self.setup.language is None:
            raise ValueError("this tree has no device compiler")
        return self.setup.language

    @property
    def folder(self) -> str:
        """Returns the folder in the build tree that holds Triarch's own files."""
        return f"{self.project.top.path}/CMakeFiles/triarch"

    @property
    def dialect_folder(self) -> str:
        """Returns the folder of the headers that a DIALECT supplies."""
        return f"{self.folder}/dialect"

    @property
    def has_makefiles(self) -> bool:
        return "Makefiles" in self.project.tree["CMAKE_GENERATOR"]

    @cached_property
    def configuration(self) -> str | None:
        """Returns the tree's only build configuration, or None if it has several."""
        lists = map(self.project.configurations, self.project.folders.values())
        only, *others = {name for names in lists for name in names}
        return None if others else only

    def links_in(self, configuration: str | None) -> Links:
        if configuration not in self._links:
            self._links[configuration] = Links(self.project, configuration)
        return self._links[configuration]

    @property
    def links(self) -> Links:
        """Returns the links that any of this tree's configurations may have."""
        return self.links_in(self.configuration)

    @property
    def compiling(self) -> list[Target]:
        return [target for target in self.project.targets if target.compiles]

    def python(self, module: str) -> list[str]:
        """Returns the command that runs one of this package's modules during the build."""
        return [*self.project.tree.list("PYTHON_COMMAND"), module]

    def for_device_sources(self, text: str) -> str:
        return f"$<$<COMPILE_LANGUAGE:{self.language.enabled_as}>:{text}>"

    def object_list(self, target: Target) -> str:
        """Returns a file that lists the target's objects, which may not fit on a command line."""
        path = f"{target.folder.path}/CMakeFiles/{target.name}.objects.$<CONFIG>"
        if target not in self._listed:
            self._listed.add(target)
            objects = f"$<JOIN:$<TARGET_OBJECTS:{target.name}>,\n>\n"
            self.commands.add("file", "GENERATE", "OUTPUT", path, "CONTENT", objects)
        return path

    def run_at(self, event: str, target: Target, name: str, command: list[str]) -> None:
        """Runs a command before or after a target's link, or else in a step called `name`."""
        if target.values[f"_TRIARCH_{event}_HOOK"]:
            self.commands.set(target.name, f"_TRIARCH_{event}", *command)
        else:
            self.commands.run_after(target.name, name, command)

    def fail_when_built(self, target: str, error: TriarchError) -> None:
        """Makes the build of a target, or of any that links it, stop with the error."""
        name = f"{target.replace('::', '_')}_cannot_be_built"
        path, cmake = f"{self.folder}/{name}.txt", self.project.tree["CMAKE_COMMAND"]
        self.commands.add("file", "WRITE", path, cmake_error(error) + "\n")
        steps = ("COMMAND", cmake, "-E", "cat", path, "COMMAND", cmake, "-E", "false")
        self.commands.add("add_custom_target", name, *steps, "VERBATIM")
        self.commands.add("add_dependencies", target, name)

    def require_plan_at(self, target: Target, reason: str) -> None:
        if not target.folder.values["TRIARCH_BACKEND_USED"]:
            fix = "Call triarch_enable_gpu() in its folder or one above it."
            raise TriarchError(f"{target.name} {reason}. {fix}")
