import pytest
from support.machines import Rig
from support.programs import ROOT
from support.trees import LIBRARY, USE, Tree, project

FIND = "find_package(Triarch REQUIRED)\n"
GRIDS = USE + "triarch_add_library(k SOURCES k.cpp "


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (FIND + LIBRARY, "triarch_add_library(k): call triarch_enable_gpu() first"),
        (FIND + "triarch_enable_gpu(cuda)\n", "it takes no arguments"),
        (
            USE + "triarch_add_library(k k.cpp)\n",
            "did not expect 'k.cpp'. Write triarch_add_library",
        ),
        (USE + "triarch_add_library(k STATIC)\n", "it has no sources"),
        (USE + "triarch_add_library(k SOURCES k.cpp SHARED)\n", "'SHARED' among the sources"),
        (USE + "triarch_target_sources(k k.cpp)\n", "there is no such target"),
        ("find_package(Triarch REQUIRED COMPONENTS kernels)\n", "has no component 'kernels'"),
        ("find_package(Triarch 99 REQUIRED)\n", 'requested version "99"'),
        ("set(TRIARCH_ARCH gfx924)\n" + USE, "'gfx924' in the option TRIARCH_ARCH is not an"),
        ("set(TRIARCH_PYTHON /no/python)\n" + USE, "Set TRIARCH_PYTHON to a Python 3.9 or newer"),
        (USE + "set(TRIARCH_ARCH sm_90)\n" + USE, "set to 'sm_90' after Triarch had chosen"),
        (USE + "set(TRIARCH_BACKEND hip)\n" + LIBRARY, "Set it before the first"),
        (GRIDS + "DEFAULT_GRID even)\n", "DEFAULT_GRID is 'even'. Give UNIFORM or NONUNIFORM"),
        (GRIDS + "DEFAULT_GRID)\n", "DEFAULT_GRID is ''"),
        (GRIDS + "UNIFORM_KERNELS a NONUNIFORM_KERNELS ::a)\n", "a is declared both"),
        (
            GRIDS + "DEFAULT_GRID UNIFORM)\ntriarch_target_grids(k DEFAULT_GRID NONUNIFORM)\n",
            "already uniform",
        ),
        (USE + LIBRARY + "triarch_target_grids(k tail)\n", "NONUNIFORM_KERNELS, and got 'tail'"),
        (USE + LIBRARY + "triarch_add_grid_test(k)\n", "it declares no grids"),
    ],
    ids=range(18),
)
def test_wrong_use(body, words, tmp_path):
    tree = Tree(project(tmp_path / "p", body), tmp_path / "b", {"TRIARCH_BACKEND": "cpu"})
    assert words in tree.configure(status=1).text


def test_text_from_a_snapshot_stays_text(tmp_path):
    text = ']=])message(FATAL_ERROR x)#]] ${CMAKE_VERSION};"\\ $<1:x>'
    snapshot = Rig(CUDA_VISIBLE_DEVICES=text).nvidia(0x2330).save(tmp_path / "odd $name.json")
    tree = Tree(project(tmp_path / "p"), tmp_path / "b")
    for _ in range(2):
        assert text in tree.configure(f"-DTRIARCH_MACHINE={snapshot}").stdout


def test_only_the_documented_variables_are_set(tmp_path):
    body = (
        f"{FIND}get_cmake_property(before VARIABLES)\ntriarch_enable_gpu()\n"
        "get_cmake_property(after VARIABLES)\nget_cmake_property(cached CACHE_VARIABLES)\n"
        "list(REMOVE_ITEM after before ${before} ${cached})\n"
        'list(FILTER after EXCLUDE REGEX "^_?CMAKE_")\nmessage(STATUS "[${after}]")\n'
    )
    output = Tree(project(tmp_path / "p", body), tmp_path / "b").configure("-DTRIARCH_BACKEND=cpu")
    assert "[TRIARCH_ARCH_USED;TRIARCH_BACKEND_USED;TRIARCH_SORT_LIBRARY]" in output.text


def test_cmake_and_python_have_the_recipes_version(tmp_path):
    from triarch import __version__

    assert f'  version: "{__version__}"\n' in (ROOT / "recipe/recipe.yaml").read_text()
    body = 'find_package(Triarch 0.1 REQUIRED)\nmessage(STATUS "[${Triarch_VERSION}]")\n'
    assert f"[{__version__}]" in Tree(project(tmp_path, body), tmp_path / "b").configure().text
