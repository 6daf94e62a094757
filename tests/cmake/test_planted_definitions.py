"""Random projects have a definition planted in each place where one can be given.

Real CMake configures them, and each device source's command must have just the definitions that are
meant for it.
"""

import json
import random
import shlex
from pathlib import Path
from typing import NamedTuple

import pytest
from support.trees import oldest_cmake

pytestmark = pytest.mark.slow

OWN = {"cuda": "CUDA", "hip7": "HIP", "sycl": "SYCL", "cpu": "CXX"}
SUFFIXES = {"cpp": "CXX", "cu": "CUDA", "hip": "HIP"}
IDS = {"CXX": "GNU", "CUDA": "NVIDIA", "HIP": "Clang"}
EVERY = frozenset([*IDS, "SYCL", "any other"])
GROUPS = 12
TRUE = ["$<1:{}>", "$<$<CONFIG:Release>:{}>", "$<BUILD_INTERFACE:{}>", "$<$<PLATFORM_ID:Linux>:{}>"]
FALSE = ["$<$<BOOL:OFF>:{}>", "$<$<CONFIG:Debug>:{}>", "$<$<VERSION_LESS:2,1>:{}>"]


class Plant(NamedTuple):
    macro: str
    languages: frozenset


class Generator:
    def __init__(self, seed, own):
        self.random, self.own, self.count = random.Random(seed), own, 0
        self.expected = {}  # a source's name -> the macros that it must have

    def macro(self):
        self.count += 1
        return f"PLANT_{self.count}"

    def option(self, macro, language):
        """Spells the definition in one of the ways that the language's own compiler takes."""
        is_foreign_nvcc = language == "CUDA" != self.own
        more = [f"--define-macro={macro}", f"-Xcompiler=-D{macro}"] if is_foreign_nvcc else []
        return self.random.choice([f"-D{macro}", f"-D{macro}=1", *more])

    def guard(self, text, is_true):
        return self.random.choice(TRUE if is_true else FALSE).format(text)

    def plant(self, plants, as_option):
        """Returns a new definition under random conditions, and adds it to `plants`."""
        macro, language = self.macro(), self.random.choice(list(IDS))
        only, others = frozenset([language]), EVERY - {language}
        form, languages = self.random.choice(
            [
                ("{}", EVERY),
                (f"$<$<COMPILE_LANGUAGE:{language}>:{{}}>", only),
                (f"$<$<COMPILE_LANG_AND_ID:{language},{IDS[language]}>:{{}}>", only),
                (f"$<IF:$<COMPILE_LANGUAGE:{language}>,,{{}}>", others),
                ("$<$<COMPILE_LANGUAGE:Fortran>:{}>", frozenset()),
            ]
        )
        text = form.format(
            self.option(macro, language * (languages == only)) if as_option else macro
        )
        is_true = self.random.random() < 0.8
        plants.append(Plant(macro, languages if is_true else frozenset()))
        return f'"{text if is_true and self.random.random() < 0.5 else self.guard(text, is_true)}"'

    def flags(self, language, plants, is_true=True):
        macro = self.macro()
        plants.append(Plant(macro, frozenset([language] if is_true else [])))
        return self.option(macro, language)

    def properties(self, scope, prefix, plants):
        return [
            f"set_property({scope} APPEND PROPERTY {prefix}COMPILE_{name} "
            f"{self.plant(plants, is_option)})"
            for name, is_option in (("DEFINITIONS", False), ("OPTIONS", True))
            for _ in range(2)
        ]

    def library(self, name, below):
        """Returns a folder's lines, and the plants that a user of its library gets."""
        plants, inner = [], []
        kind = self.random.choice(["INTERFACE", "INTERFACE IMPORTED", "INTERFACE IMPORTED GLOBAL"])
        lines = [
            f"add_library({name}_inner {kind})",
            f"add_library({name}::alias ALIAS {name}_inner)",
        ]
        lines += self.properties(f"TARGET {name}_inner", "INTERFACE_", inner)
        lines += [
            f"add_library({name} STATIC {name}.cpp)",
            f"file(TOUCH ${{CMAKE_CURRENT_SOURCE_DIR}}/{name}.cpp)",
        ]
        lines += self.properties(f"TARGET {name}", "INTERFACE_", plants)
        lines += self.properties(f"TARGET {name}", "", [])
        for link, theirs in [
            (self.random.choice([f"{name}_inner", f"{name}::alias"]), inner),
            *below,
        ]:
            scope = self.random.choice(["PUBLIC", "PUBLIC", "INTERFACE", "PRIVATE"])
            is_true = self.random.random() < 0.8
            lines.append(f'target_link_libraries({name} {scope} "{self.guard(link, is_true)}")')
            plants += theirs if is_true and scope != "PRIVATE" else []
        return lines, plants

    def is_meant(self, plant, written):
        """The backend's own language counts too, but not just for being none of the others."""
        names_own = self.own == "CXX" or written == {"CXX"} or "any other" not in plant.languages
        return bool(plant.languages & written) or (self.own in plant.languages and names_own)

    def group(self, folder, inherited):
        name, plants, lines, below = folder.name, list(inherited), [], []
        for number in range(3):
            library = f"{name}_{number}"
            own_lines, theirs = self.library(library, below[-1:])
            write(folder / library, own_lines)
            lines.append(f"add_subdirectory({library})")
            below.append((library, theirs))
        for language in IDS:
            for suffix, is_true in (("", True), ("_RELEASE", True), ("_DEBUG", False)):
                flag = self.flags(language, plants, is_true)
                lines.append(f'string(APPEND CMAKE_{language}_FLAGS{suffix} " {flag}")')
        lines.append(f"add_compile_definitions({self.plant(plants, False)})")
        lines.append(f"add_compile_options({self.plant(plants, True)})")

        dialect = self.random.choice(["", "CUDA", "HIP"]) if self.own in ("CUDA", "HIP") else ""
        files = {f"{name}.{suffix}": language for suffix, language in SUFFIXES.items()}
        lines.append(
            f"triarch_add_library({name} SOURCES {' '.join(files)} "
            f"{dialect and 'DIALECT'} {dialect})"
        )
        lines += self.properties(f"TARGET {name}", "", plants)
        plants.append(Plant(self.macro(), EVERY))
        lines.append(f"set_property(TARGET {name} PROPERTY COMPILE_FLAGS -D{plants[-1].macro})")
        lines.append(f"target_link_libraries({name} PRIVATE {below[2][0]})")
        borrowed = f"$<TARGET_PROPERTY:{name}_lent,INTERFACE_COMPILE_DEFINITIONS>"
        lines.append(f"add_library({name}_lent INTERFACE)")
        lines.append(
            f"target_compile_definitions({name}_lent INTERFACE {self.plant(plants, False)})"
        )
        lines.append(f"target_compile_definitions({name} PRIVATE {borrowed})")
        for file, language in files.items():
            (folder / file).write_text("")
            own = [*plants, *below[2][1]]
            lines += self.properties(f"SOURCE {file}", "", own)
            lines.append(
                f"set_property(SOURCE {file} PROPERTY COMPILE_FLAGS {self.plant(own, True)})"
            )
            written = {dialect or language, *({language} & {"CXX"})}
            self.expected[file] = {plant.macro for plant in own if self.is_meant(plant, written)}
        write(folder, lines)

    def project(self, folder):
        """Returns the environment to configure it in."""
        plants = []
        environment = {
            f"{language}FLAGS": self.flags(language, plants) for language in (*IDS, "SYCL")
        }
        lines = ["cmake_minimum_required(VERSION 3.25)", "project(p CXX)"]
        lines += ["find_package(Triarch REQUIRED)", "triarch_enable_gpu()"]
        for number in range(GROUPS):
            self.group(folder / f"g{number}", plants)
            lines.append(f"add_subdirectory(g{number})")
        lines.append("set(CMAKE_BUILD_TYPE Debug)")  # which the folders before it do not follow
        write(folder, lines)
        return environment


def write(folder, lines):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "CMakeLists.txt").write_text("\n".join(lines) + "\n")


def defined(command):
    found = set()
    for word in shlex.split(command):
        macro = word[2:].partition("=")[0]
        if word.startswith(("-DPLANT", "-UPLANT")):
            (found.add if word[1] == "D" else found.discard)(macro)
        else:
            assert "PLANT" not in word
    return found


@pytest.mark.parametrize(
    ("name", "seed", "is_oldest", "generator"),
    [
        ("hip7", 1, False, "Ninja Multi-Config"),
        ("hip7", 2, True, "Unix Makefiles"),
        ("cuda", 3, False, "Ninja"),
        ("sycl", 4, False, "Ninja"),
        ("cpu", 5, True, "Ninja"),
    ],
)
def test_each_definition_arrives_where_it_is_meant(
    name, seed, is_oldest, generator, tree_for, missing, tmp_path
):
    made = Generator(seed, OWN[name])
    environment = made.project(tmp_path / "p")
    cmake = (oldest_cmake() or missing("needs CMake 3.25")) if is_oldest else "cmake"
    tree = tree_for(name, tmp_path / "p", cmake=cmake, generator=generator)
    tree.configure(
        "-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", env=environment
    )
    entries = json.loads((tree.folder / "compile_commands.json").read_text())
    found = {
        Path(entry["file"]).name: defined(entry["command"])
        for entry in entries
        if "Multi" not in generator or "/Release/" in entry["command"]
    }
    assert len(made.expected) == 3 * GROUPS
    assert {
        file: found[file] ^ macros
        for file, macros in made.expected.items()
        if found[file] != macros
    } == {}
