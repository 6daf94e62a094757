"""The programs that check themselves against CUDA's documentation pass on both vendors."""

from pathlib import Path

import pytest
from support.programs import EMULATOR, run
from support.selection import in_matrix
from support.trees import Tree

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("stated")]

SOURCE = Path(__file__).with_name("stated")
NAMES = sorted(path.stem for path in SOURCE.glob("*.cu"))


@pytest.fixture(scope="module")
def on_nvidia(toolchain, prefix, can_run, tmp_path_factory):
    """What each prints when nvcc has built it. With no GPU, only the host's checks run."""
    folder = tmp_path_factory.mktemp("stated")
    tree = Tree(SOURCE, folder, {**toolchain("cuda"), "TRIARCH_ARCH": "sm_90"})
    tree.configure()
    tree.build()
    if can_run("cuda"):
        return {name: run(folder / name).stdout for name in NAMES}
    (folder / "libcuda.so.1").symlink_to(next(Path(prefix("cuda")).rglob("stubs/libcuda.so")))
    env = {"LD_LIBRARY_PATH": folder}
    return {name: run(folder / name, "--host", env=env).stdout for name in NAMES}


@pytest.mark.parametrize(
    ("rocm", "version", "arch"), [("hip7", "7.2", "gfx942"), in_matrix("hip", "6.4", "gfx90a")]
)
def test_they_pass_on_amd(rocm, version, arch, on_nvidia, toolchain, prefix, tmp_path):
    tree = Tree(SOURCE, tmp_path, {**toolchain(rocm), "TRIARCH_ARCH": arch})
    tree.configure()
    assert "warning" not in tree.build().text
    real_hiprtc = [f"{prefix(rocm)}/bin/with-runtime"] if rocm == "hip7" else []
    for name in NAMES:
        command = [f"--arch={arch}", f"--hip={version}", *real_hiprtc, tmp_path / name]
        assert run(EMULATOR, *command).stdout == on_nvidia[name]
    assert on_nvidia["float8"].strip()
