"""The manual's tutorials, run as they are written, its links, and its site."""

import json
import re
import sys

import pytest
from support.programs import EMULATOR, ROOT, holds, run, sample
from support.trees import Tree, cached_for_pip, checkout, project

DOCS = ROOT / "docs"


@pytest.mark.slow
def test_getting_started(tmp_path):
    page, folder = (DOCS / "getting-started.md").read_text(), tmp_path / "empty"
    folder.mkdir()
    for name, text in re.findall(r"(?s)Save this as `(\S+)`:\n\n```\w+\n(.*?)```", page):
        (folder / name).write_text(text)
    sessions = "".join(re.findall(r"(?s)```console\n(.*?)```", page))
    steps = re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", sessions)
    script = "".join(f'{command} 2>&1; echo "<$?>"\n' for command, _ in steps)
    env = {
        **cached_for_pip(),
        "TRIARCH": checkout(tmp_path / "triarch"),
        "TRIARCH_MACHINE": sample("login-node"),
        "PYTHONPATH": "",
    }
    results = re.findall(
        r"(?s)(.*?)<([0-9]+)>\n", run("bash", "-c", script, env=env, cwd=folder).stdout
    )
    assert len(results) == len(steps) > 8
    for (command, shown), (output, status) in zip(steps, results):
        output = re.sub(r"(?m)^ *note: +The hardware is that of .*\n", "", output)
        assert re.fullmatch(".*".join(map(re.escape, shown.split("...\n"))), output, re.S), command
        assert (status == "0") != shown.startswith("Triarch: "), output


KERNELS = """
#include <thrust/device_vector.h>
#include <thrust/sort.h>
__global__ void fill(int* p) { p[threadIdx.x] = 9 - threadIdx.x; }
int least() {
  thrust::device_vector<int> values(4);
  fill<<<1, 4>>>(values.data().get());
  thrust::sort(values.begin(), values.end());
  return values[0];
}
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "suffix", "option"),
    [("cuda", "cu", "CMAKE_CUDA_ARCHITECTURES=90"), ("hip7", "hip", "GPU_TARGETS=gfx942")],
)
def test_moving_a_project_over(name, suffix, option, toolchain, tmp_path):
    after = re.findall(r"(?s)```cmake\n(.*?)```", (DOCS / "migrating.md").read_text())[-1]
    files = {
        f"kernels_{suffix}": KERNELS,
        "main_cpp": "int least();\nint main() { return least(); }",
    }
    source = project(tmp_path / "p", "", **files)
    (source / "CMakeLists.txt").write_text(after.replace("kernels.cu", f"kernels.{suffix}"))
    tree = Tree(
        source, tmp_path / "b", {**toolchain(name), "TRIARCH_MACHINE": sample("login-node")}
    )
    tree.configure(f"-D{option}", "-DCMAKE_BUILD_TYPE=Release")
    tree.build()
    if suffix == "hip":
        run(EMULATOR, tree.folder / "solver", status=6)
    else:
        assert holds(tree.folder / "solver") == ["sm_90"]


def test_every_link_leads_somewhere():
    def anchors(page):
        titles = re.findall(r"(?m)^#+ (.*)", page.read_text())
        return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}

    pages = [ROOT / "README.md", *DOCS.glob("*.md")]
    for page in pages:
        for path, anchor in re.findall(r"\]\(([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
            target = page.parent / (path or page.name)
            assert target.exists() and (not anchor or anchor in anchors(target)), (
                page,
                path,
                anchor,
            )
    assert all(f"(docs/{page.name})" in pages[0].read_text() for page in pages[1:])


def build_site(source, site, status=0):
    options = ["--strict", "--config-file", source / "mkdocs.yml", "--site-dir", site]
    return run(sys.executable, "-m", "mkdocs", "build", *options, status=status)


def test_the_site_builds_with_search_and_the_python_reference(tmp_path):
    build_site(ROOT, tmp_path)
    index = json.loads((tmp_path / "search/search_index.json").read_text())
    places = {entry["location"] for entry in index["docs"]}
    assert {f"{page.stem}/" for page in DOCS.glob("*.md")} <= places
    names = ("kernels.argsort", "rtc.compile", "build.build_wheel", "errors.TriarchError")
    assert {f"python-reference/#triarch.{name}" for name in names} <= places

    # A link that leaves docs/ leads to a copy within the site.
    assert 'href="../repository/examples/solver/files/"' in (
        (tmp_path / "dialects/index.html").read_text()
    )
    copy = tmp_path / "repository/examples/solver/stencil.cu.txt"
    assert copy.read_bytes() == (ROOT / "examples/solver/stencil.cu").read_bytes()


def test_a_broken_link_or_an_unlisted_page_fails_the_site(tmp_path):
    source = checkout(tmp_path / "triarch")
    links = ("no-page.md", "cmake.md#no-anchor", "../examples/no-folder", "../README.md#no-title")
    with open(source / "docs/kokkos.md", "a") as page:
        page.writelines(f"\n[broken]({link})\n" for link in links)
    (source / "docs/no-entry.md").write_text("# Not in mkdocs.yml\n")
    output = build_site(source, tmp_path / "site", status="failure").text
    faults = ("no-page", "no-anchor", "no-folder", "no-title", "no-entry")
    assert [fault for fault in faults if fault not in output] == []
    assert f"Aborted with {len(faults)} warnings" in output


def test_each_tutorial_is_run_by_a_test():
    """A new tutorial needs a test like the first two in this file before it is listed here."""
    tutorials = re.search(r"(?s)- Tutorials:(.*?)- Guides:", (ROOT / "mkdocs.yml").read_text())[1]
    assert re.findall(r"\S+\.md", tutorials) == ["getting-started.md", "migrating.md"]
