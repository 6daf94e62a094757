"""What commit 4795a08 offered. names.json and consumer/released are from there, and only grow."""

import ast
import importlib.util
import json
import re
from pathlib import Path

import pytest
from support.programs import ROOT, run, sample, triarch, triarch_json
from support.trees import NINJA_TREE, Tree, checkout, project

HERE = Path(__file__).parent
NAMES = json.loads((HERE / "names.json").read_text())
PLAN = "format backend architectures ptx sort_library compiler reasons notes warnings devices"
DEVICE = "vendor name arch address integrated selected reason snapshot"
VARIABLES = "TRIARCH_BACKEND_USED TRIARCH_ARCH_USED TRIARCH_SORT_LIBRARY TRIARCH_CMAKE_ARGS"


def parameters(arguments):
    """Those that a call may pass by position, in order, and all by name with their defaults."""
    positional = [p.arg for p in arguments.args if p.arg != "self"]
    defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
    pairs = (
        *zip(positional, defaults),
        *zip((p.arg for p in arguments.kwonlyargs), arguments.kw_defaults),
    )
    rest = [f"*{arguments.vararg.arg}"] if arguments.vararg else []
    return positional + rest, {name: value and ast.unparse(value) for name, value in pairs}


@pytest.mark.parametrize("module", NAMES["python"])
def test_python_functions_take_the_same_calls(module):
    """From the source, as triarch.kernels needs a build. tests/kernels calls each function."""
    functions = {}
    for node in ast.parse(Path(importlib.util.find_spec(module).origin).read_text()).body:
        if isinstance(node, ast.FunctionDef):
            functions[node.name] = node
        elif isinstance(node, ast.ClassDef):
            functions.update({f"{node.name}.{f.name}": f for f in node.body if hasattr(f, "args")})
    for name, released in NAMES["python"][module].items():
        order, defaults = parameters(ast.parse(f"def f({released}): pass").body[0].args)
        now_order, now_defaults = parameters(functions[name].args)
        assert now_order[: len(order)] == order and defaults.items() <= now_defaults.items(), name
        assert all(now_defaults[added] for added in now_defaults.keys() - defaults), name
        assert ast.get_docstring(functions[name]) or name.endswith("__init__"), name


def test_python_classes_and_entry_points():
    from triarch import __version__, rtc
    from triarch.errors import TriarchError

    assert issubclass(rtc.CompilerCrashError, rtc.CompileError)
    assert issubclass(rtc.CompileError, TriarchError) and rtc.CompileError("").log == ""
    assert rtc.Program._fields[:5] == ("code", "symbols", "options", "log", "cached")
    assert triarch("--version").text == __version__
    for entry in ('triarch = "triarch.cli:program"', 'triarch = "triarch.conda_plugin"'):
        assert entry in (ROOT / "pyproject.toml").read_text()
    assert "def conda_virtual_packages(" in (ROOT / "src/triarch/conda_plugin.py").read_text()


@pytest.mark.parametrize("command", NAMES["flags"])
def test_commands_and_flags(command):
    offered = re.findall(r"(?m)(?:^  |, )(--?[\w-]+)", triarch(*command.split(), "--help").stdout)
    assert set(NAMES["flags"][command].split()) <= set(offered)


@pytest.mark.parametrize(
    ("command", "keys"),
    {
        "detect": PLAN,
        "plan --backend=cpu": PLAN,
        "snapshot": "format files links denied env probes",
        "env --backend=cpu": VARIABLES,
        "flags --backend=cpu": "backend architectures compiler compile linker link",
        "flags --openmp --arch=sm_90": "backend architectures openmp",
        "flags --grid=uniform": "grid options",
        "init": "path added kept",
        "inspect /bin/true": "format architectures ptx images kernels runs machines",
    }.items(),
)
def test_json_keys(command, keys, tmp_path):
    (tmp_path / "CMakeLists.txt").touch()
    assert set(keys.split()) <= triarch_json(*command.split(), cwd=tmp_path).keys()


def test_json_keys_of_a_device_and_a_recording():
    (device,) = triarch_json("detect", "--machine", sample("h100"))["devices"]
    assert set(DEVICE.split()) <= device.keys()
    recording = json.loads(triarch("grids", "record", "--json", "--", "true").stdout)
    keys = "format default uniform nonuniform note status unwatched launches"
    assert set(keys.split()) <= recording.keys()


@pytest.mark.slow
def test_json_keys_of_a_kernel_and_of_the_tuner(toolchain, tmp_path):
    tree = Tree(ROOT / "examples/grids", tmp_path / "b", toolchain("hip"))
    tree.configure("-DTRIARCH_ARCH=gfx942")
    tree.build()
    found = triarch_json("inspect", tree.folder / "field_demo")
    keys = "name symbol arch uniform wave_size registers spills stack_bytes"
    assert set(keys.split()) <= found["kernels"][0].keys()
    assert {"snapshot", "runs", "reason"} <= found["machines"][0].keys()

    source = project(tmp_path / "p")
    options = [
        "--json",
        "-DTRIARCH_BACKEND=cpu",
        "--compile=default",
        "--run=baseline",
        "--unchecked",
    ]
    report = json.loads(triarch("tune", *options, "--repeats=1", "--", "true", cwd=source).stdout)
    assert {"format", "winner", "reason", "candidates"} <= report.keys()
    keys = "name compile run arguments variables seconds rejection"
    assert set(keys.split()) <= report["candidates"][0].keys()


def test_every_preset_has_all_four_kinds():
    listing = run("cmake", "--list-presets=all", cwd=ROOT).stdout
    assert all(listing.count(json.dumps(name)) == 4 for name in NAMES["presets"].split())


@pytest.mark.slow
def test_cmake_the_headers_and_the_c_abi(tmp_path):
    source = checkout(tmp_path / "triarch")
    tree = Tree(HERE / "consumer", source / NINJA_TREE, {"TRIARCH_BACKEND": "cpu"})
    tree.configure(f"-DCHECKOUT={source}", "-DCMAKE_BUILD_TYPE=Release", package=None)
    tree.build()
    said = run("ctest", "--test-dir", tree.folder, "--output-on-failure").text
    assert "100% tests passed" in said
    header = (HERE / "consumer/released/triarch/triarch.h").read_text()
    released = re.findall(r"TRIARCH_API [^;(]*?(triarch_\w+)\(", header)
    exported = run("nm", "-D", "--defined-only", "-j", tree.file("libtriarch.so")).stdout.split()
    assert len(released) == 18 and set(released) <= set(exported)
