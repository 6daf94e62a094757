"""The Python templates run on a GPU, from wheels that pip has built."""

import sys

import pytest
from support.programs import ROOT, run

pytestmark = pytest.mark.gpu

# A graph holds only the work of the stream that it was captured from, and cannot hold a copy to
# the host. So a replay gives the new sum only if axpy used that stream and the arrays themselves.
REPLAY = {
    "torch": """
x = torch.zeros(1000, device="cuda")
op.axpy(2.0, x, x)
graph = torch.cuda.CUDAGraph()
with torch.cuda.graph(graph):
    out = op.axpy(2.0, x, x)
x.fill_(5)
graph.replay()
print(set(out.tolist()))
""",
    "cupy": """
with cupy.cuda.Stream(non_blocking=True) as stream:
    x = cupy.zeros(1000, "float32")
    op.axpy(2.0, x, x)
    stream.begin_capture()
    out = op.axpy(2.0, x, x)
    graph = stream.end_capture()
    x.fill(5)
    graph.launch()
    print(set(out.tolist()))
""",
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A template's folder, and the environment in which its wheel is installed."""
    made = {}

    def of(kind):
        if kind not in made:
            base, env = tmp_path_factory.mktemp(kind), {"PYTHONPATH": ROOT / "src"}
            folder, pip = base / "op", [sys.executable, "-m", "pip"]
            run(sys.executable, "-m", "triarch", "init", "--template", kind, folder, env=env)
            options = ["--no-build-isolation", "--no-deps", "-Ctriarch.require-gpu=on"]
            run(*pip, "wheel", *options, ".", cwd=folder, env=env)
            run(*pip, "install", "--no-deps", "--target", base / "site", *folder.glob("*.whl"))
            made[kind] = folder, {"PYTHONPATH": base / "site"}
        return made[kind]

    return of


@pytest.mark.parametrize("kind", ["python", "torch"])
def test_its_tests_pass(kind, project):
    folder, env = project(kind)
    assert "3 passed" in run(sys.executable, "-m", "pytest", "-q", cwd=folder, env=env).text


@pytest.mark.parametrize(
    ("kind", "library"), [("python", "cupy"), ("python", "torch"), ("torch", "torch")]
)
def test_it_works_in_the_callers_stream_with_no_copy(kind, library, project):
    _, env = project(kind)
    program = f"import op, {library}\n{REPLAY[library]}"
    assert run(sys.executable, "-c", program, env=env).stdout.strip() == "{15.0}"
