"""Made-up reports of CMake projects, on which Triarch decides with no CMake and no compiler."""

import os

from triarch._backends import BACKENDS
from triarch._cmake import configure
from triarch._cmake.decisions.fitted_options import Compilers, turns_on_openmp
from triarch._cmake.decisions.tree import Tree
from triarch._cmake.project import expressions
from triarch._cmake.project.records import Project
from triarch._cmake.setup import Setup, Watched
from triarch._model.language import DeviceLanguage
from triarch._options.fitting import Fitter

LANGUAGES = {
    "cuda": DeviceLanguage("CUDA", "CUDA"),
    "hip": DeviceLanguage(
        "HIP",
        "HIP",
        separable_flags=["-fgpu-rdc"],
        optimising_flags=["-Xarch_device", "-O3"],
        architecture_property="HIP_ARCHITECTURES",
        host_links=True,
    ),
    "sycl": DeviceLanguage("SYCL", "ICPX", separable_flags=["-c"], host_links=True),
    "cpu": DeviceLanguage("CXX", "CXX"),
}
SUFFIXES = {".cpp": "CXX", ".c": "C", ".f90": "Fortran", ".cu": "CUDA", ".hip": "HIP"}


class Picky:
    """A compiler that refuses some words alone, and some sets of words in a real program."""

    def __init__(self, refused=(), clashes=()):
        self.refused, self.clashes = set(refused), [set(words) for words in clashes]

    def takes(self, lists):
        return [self.refused.isdisjoint(words) for words in lists]

    def builds(self, options):
        return self.takes([options])[0] and not any(c <= set(options) for c in self.clashes)


class Report:
    """A project of one folder, /s, that is built in /b. Keywords are CMake's own names."""

    def __init__(self, backend="hip", enabled=(), **variables):
        self.language = LANGUAGES[backend]
        self.enabled = {"CXX", self.language.enabled_as, *enabled}
        settings = {"CMAKE_HIP_ARCHITECTURES": Watched("", "", "gfx942", True)}
        self.setup = Setup(backend, self.language, settings=settings, compiler_title="the compiler")
        self.device, self.host = Picky(), Picky()
        several = "CMAKE_CONFIGURATION_TYPES" in variables
        self.records = []
        self.add("tree", "", GENERATOR_IS_MULTI_CONFIG=str(int(several)), CMAKE_COMMAND="cmake")
        self.add("folder", "/b", SOURCE_DIR="/s", TRIARCH_BACKEND_USED=backend, **variables)
        self.add("sources", "/b")

    def add(self, kind, name, **values):
        self.records.append({"kind": kind, "name": name, **values})
        return self

    def source(self, name, **values):
        language = SUFFIXES.get(os.path.splitext(name)[1])
        language = language if language in self.enabled else ""
        return self.add("source", f"/s/{name}", **{"LANGUAGE": language, **values})

    def target(self, name, sources="", TYPE="EXECUTABLE", **values):
        for source in filter(None, sources.split(";")):
            self.source(source)
        listed = {"INTERFACE_SOURCES" if TYPE == "INTERFACE_LIBRARY" else "SOURCES": sources}
        return self.add(
            "target", name, TYPE=TYPE, SOURCE_DIR="/s", BINARY_DIR="/b", **listed, **values
        )

    def imported(self, name, **values):
        return self.add("imported", name, TYPE="INTERFACE_LIBRARY", BINARY_DIR="/b", **values)

    def call(self, target, **keywords):
        return self.add("call", f"triarch_target_sources({target})", TARGET=target, **keywords)

    def device_target(self, name, sources, DIALECT="", SEPARABLE="", **values):
        self.target(name, sources, **values)
        return self.call(
            name, ADDS_SOURCES="ON", SOURCES=sources, DIALECT=DIALECT, SEPARABLE=SEPARABLE
        )

    def decide(self, folder="/nowhere"):
        language = BACKENDS[self.setup.backend].cmake

        def forms(option):
            if turns_on_openmp(option):
                return language.openmp_forms(option.words, "gcc")
            return language.host_forms(option.words)

        records = [
            {k: v.replace("/b", folder, 1) if v == "/b" else v for k, v in r.items()}
            for r in self.records
        ]
        tree = Tree(Project(records), self.setup)
        configure.decide(tree, lambda _: Compilers(Fitter(self.device, forms), self.host))
        return Decided(tree.commands)


class Decided:
    def __init__(self, commands):
        self.commands = commands

    def of(self, name, property_name):
        """Returns all that is put into a property of a target, or of a source such as /s/k.cpp."""
        ours = (c for c in self.commands if c[0] == "set_property" and c[2] == name)
        tails = (c[c.index("PROPERTY") + 1 :] for c in ours)
        return [value for first, *values in tails if first == property_name for value in values]

    def flags(self, source, configuration=""):
        """Returns the options that are added to a source, on one line."""
        text = ";".join(self.of(f"/s/{source}", "COMPILE_OPTIONS"))
        return " ".join(i.text for i in expressions.items(text, expressions.Context(configuration)))

    @property
    def notes(self):
        return " ".join(command[2] for command in self.commands if command[0] == "message")
