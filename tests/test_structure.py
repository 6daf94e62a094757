"""The rules of the layout that import-linter cannot check."""

import ast
import re
import sys

from support.programs import ROOT, run

from triarch._backends import BACKENDS
from triarch._model import settings

# A folder of csrc may include itself, and those that are listed for it.
_BASE = {"support", "algorithms", "backends"}
INCLUDES = {
    "support": set(),
    "algorithms": {"support"},
    "backends": {"support", "algorithms"},
    "backends/cpu": _BASE,
    "backends/cuda_hip": _BASE,
    "backends/sycl": _BASE,
    "backends/device": {*_BASE, "backends/cuda_hip", "backends/sycl"},
    "api": {*_BASE, "backends/cpu"},
}


def test_includes_run_one_way():
    def layer(path):
        return max((name for name in INCLUDES if path.startswith(f"{name}/")), key=len)

    sources = {path for name in INCLUDES for path in (ROOT / "csrc" / name).rglob("*.[ch]pp")}
    assert len(sources) > 40
    for source in sources:
        own = layer(source.relative_to(ROOT / "csrc").as_posix())
        for included in re.findall(r'#include "(.*)"', source.read_text()):
            assert layer(included) in {own, *INCLUDES[own]}, f"{source} includes {included}"


def test_only_the_backends_spell_a_backends_name():
    """So that none is compared elsewhere. "hip" is also the name of hip-python's module."""
    sources = [p for p in (ROOT / "src").rglob("*.py") if "_backends" not in p.parts]
    spelt = {
        (path.name, node.value)
        for path in sources
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Constant) and node.value in BACKENDS
    }
    # The second is the language for clang's -x.
    assert spelt == {("_child.py", "hip"), ("compiler.py", "hip")}


def test_only_cmake_detail_compares_a_backends_name():
    folders = (ROOT / name for name in ("csrc", "benchmarks", "tests/library"))
    files = [ROOT / "CMakeLists.txt", *ROOT.glob("cmake/*.cmake")]
    files += [path for folder in folders for path in folder.rglob("CMakeLists.txt")]
    compares = re.compile(rf'BACKEND\w*\s+(STREQUAL|MATCHES)|STREQUAL\s+"?({"|".join(BACKENDS)})\b')
    assert len(files) > 10 and not [path for path in files if compares.search(path.read_text())]


def test_the_manual_has_every_setting():
    choosing, python = ((ROOT / "docs" / name).read_text() for name in ("choosing.md", "python.md"))
    for setting in settings.ALL:
        assert f"| `{setting.name}` |" in choosing
        assert f"| `{setting.key}` | `{setting.name}` |" in python


def test_deciding_on_a_project_loads_no_backend():
    """Every configure runs that step, and the backends would more than double its imports."""
    code = "import sys, triarch._cmake.configure; print(*sys.modules)"
    loaded = run(sys.executable, "-S", "-c", code).stdout.split()
    assert "triarch._cmake.configure" in loaded and "triarch._backends.cuda" not in loaded
