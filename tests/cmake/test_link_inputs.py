"""The device link finds the files that the linker reads. The linker itself is the judge."""

import os
import shlex
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.programs import run, script

from triarch._cmake import device_link
from triarch._linking import inputs, response_files
from triarch._model.errors import TriarchError

# Each of these files defines f(), which returns the file's number.
HOLDERS = {
    "a/libf.a": 1,
    "b/libf.a": 2,
    "both/libf.a": 3,
    "parts/f.o": 4,
    "odd/f.lib": 5,
    "odd/f.obj": 6,
    "odd/it's a, $b/libf.a": 7,
    "root/x/libf.a": 8,
}
SHARED = 9
TEXTS = {
    "inner.rsp": r"""-L'odd/it\'s a, $b' "-l"f""",
    "outer/outer.rsp": "-O2\n@inner.rsp",
    "linker.rsp": "-Bstatic -L both\n--library f @back.rsp",
    "back.rsp": "-Bdynamic",
    "script/libf.so": "/* INPUT(b/libf.a) */\nGROUP ( AS_NEEDED ( ../a/libf.a ) , -lm )",
    "script/libf.a": 'OUTPUT_FORMAT(elf64-x86-64) INPUT("odd/it\'s a, $b/libf.a")',
    "by_name.ld": "INPUT(-lf)",
    "in_folders.ld": "INPUT(f.lib)",
    "own_folder.ld": "SEARCH_DIR(b) INCLUDE by_name.ld",
    "after.ld": "INPUT(b/libf.a) SECTIONS { .more : { *(.more) } } INSERT AFTER .text;",
    "root/libf.ld": "INPUT(/x/libf.a)",
}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")

    def make(name, source, *options):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "source.c").write_text(source)
        run("gcc", "source.c", *options, "-o", name, cwd=folder)

    make("main.o", "int f(void); int main(void) { return f(); }", "-c")
    for name, number in HOLDERS.items():
        make(name, f"int f(void) {{ return {number}; }}", "-c")
        if not name.endswith((".o", ".obj")):
            (folder / name).rename(folder / "f.o")
            run("ar", "rcs", name, "f.o", cwd=folder)
    make("both/libf.so", f"int f(void) {{ return {SHARED}; }}", "-shared", "-fPIC")
    make("narrow/f.o", "int f(void) { return 0; }", "-c", "-m32")
    run("ar", "rcs", "narrow/libf.a", "narrow/f.o", cwd=folder)
    for name in ("thin", "nested"):
        (folder / name).mkdir()
    run("ar", "rcsT", "thin/libf.a", "parts/f.o", cwd=folder)
    run("ar", "rcsT", "nested/libf.a", "b/libf.a", cwd=folder)
    for name, text in TEXTS.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    script(folder / "mpicc", 'exec gcc "$@" -Lb')
    return folder


def found_and_linked(compiler, line):
    """The numbers of the files that the search finds, and of the one that the linker takes."""
    words = ["main.o", *shlex.split(line), "-o", "program"]
    code = {os.path.relpath(path) for path in inputs.find(compiler, words).code}
    run(compiler, *words)
    taken = os.spawnle(os.P_WAIT, "program", "program", {"LD_LIBRARY_PATH": "both"})
    assert "main.o" in code
    return sorted(HOLDERS[name] for name in code & set(HOLDERS)), taken


LINES = {
    "a/libf.a": 1,
    "a/libf.a ./a/libf.a -La -lf": 1,
    "-La -Lb -lf": 1,
    "-l f -L b -L a": 2,
    "-Lboth -La -lf": SHARED,
    "-La -Lboth -lf": 1,
    "-Lnarrow -Lb -lf": 2,
    "-Lboth -l:libf.a": 3,
    "-Lodd -l:f.lib": 5,
    "-Lboth -lf -static": 3,
    "-Lboth -Wl,-Bstatic -lf -Wl,-Bdynamic": 3,
    "-Lboth -Wl,-dn,-dy -lf": SHARED,
    "-Lboth -Wl,--push-state,-Bstatic,-lf,--pop-state": 3,
    "-Lboth -Wl,--push-state,-Bstatic,--pop-state -lf": SHARED,
    "-Wl,-L,a -Lb -Wl,-l,f": 2,
    "-Wl,--library-path=a,--library=f": 1,
    "-Xlinker -L -Xlinker b -Xlinker -lf": 2,
    """-Xlinker "odd/it's a, $b/libf.a" """: 7,
    "--for-linker=b/libf.a": 2,
    "-Wl,--whole-archive,a/libf.a,--no-whole-archive": 1,
    "-Wl,--start-group -Lb -lf -lm -Wl,--end-group": 2,
    "'-Wl,-(,a/libf.a,-)'": 1,
    "odd/f.lib": 5,
    "odd/f.obj": 6,
    "@outer/outer.rsp": 7,
    "-Wl,@linker.rsp": 3,
    "thin/libf.a": 4,
    "-Lthin -lf parts/../thin/libf.a": 4,
    "nested/libf.a": 2,
    "-Lscript -lf": 1,
    "script/libf.a": 7,
    "by_name.ld -Lb": 2,
    "-Lodd in_folders.ld": 5,
    "own_folder.ld": 2,
    "-T after.ld": 2,
    "-Wl,--script=after.ld": 2,
    "-Wl,--exclude-libs,b/libf.a -Wl,-rpath -Wl,b/libf.a a/libf.a": 1,
    "-Wl,-b,binary,b/libf.a,-b,default a/libf.a": 1,
    "-include b/libf.a a/libf.a": 1,
    "-Bb -lf": 2,
}


@pytest.mark.parametrize("line", LINES)
def test_each_form_of_input(line, files, monkeypatch):
    monkeypatch.chdir(files)
    number = LINES[line]
    assert found_and_linked("gcc", line) == ([] if number == SHARED else [number], number)


@pytest.mark.parametrize("family", ["gcc", "clang"])
@pytest.mark.parametrize("line", ["-lf", "-Lb -lf", "-Wl,-Lb -lf"])
def test_library_path_comes_where_the_compiler_puts_it(family, line, files, prefix, monkeypatch):
    monkeypatch.chdir(files)
    monkeypatch.setenv("LIBRARY_PATH", str(files / "a"))
    if family == "clang":
        family, line = f"{prefix('hip7')}/llvm/bin/clang++", f"{line} --sysroot=/"
    found, taken = found_and_linked(family, line)
    assert found == [taken]


def test_the_folders_of_a_wrapper_the_compiler_and_the_linker(files, monkeypatch):
    monkeypatch.chdir(files)
    assert found_and_linked("./mpicc", "-lf") == ([2], 2)
    own = os.path.realpath(run("gcc", "-print-libgcc-file-name").text)
    assert inputs.find("gcc", ["-lgcc"]).code == [own]
    for name in ("root/usr/local/lib", "root/usr/lib"):
        Path(name).mkdir(parents=True, exist_ok=True)
    shutil.copy("a/libf.a", "root/usr/local/lib")
    found = inputs.find("gcc", [f"--sysroot={files}/root", "-lf"]).code
    assert found == [os.path.realpath("root/usr/local/lib/libf.a")]


@pytest.mark.parametrize("words", [["-L=/x", "-lf"], ["-L$SYSROOT/x", "-lf"], ["root/libf.ld"]])
def test_paths_within_a_sysroot(words, files, monkeypatch):
    monkeypatch.chdir(files)
    found = inputs.find("gcc", [f"--sysroot={files}/root", *words]).code
    assert found == [os.path.realpath("root/x/libf.a")]


def test_a_compiler_that_will_not_show_its_link_command(files, monkeypatch, tmp_path):
    monkeypatch.chdir(files)
    monkeypatch.setenv("LIBRARY_PATH", "a")
    mute = str(script(tmp_path / "fc", "echo unknown option >&2; exit 1"))
    assert inputs.find(mute, ["-lf"]).code == [os.path.realpath("a/libf.a")]
    assert inputs.find(mute, ["-lf", "-Lb"]).code == [os.path.realpath("b/libf.a")]


@given(st.lists(st.text(" \t\n'\"\\$#,aé")))
def test_any_words_come_back_from_a_response_file(tmp_path_factory, words):
    word = response_files.write(words, tmp_path_factory.getbasetemp() / "words.rsp")
    assert list(response_files.expand([word])) == words


def test_loops_end_and_damage_is_named(files, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    Path("loop.rsp").write_text("@loop.rsp")
    with pytest.raises(TriarchError, match=r"loop\.rsp includes itself"):
        inputs.find("gcc", ["@loop.rsp"])
    Path("loop.ld").write_text("INPUT(loop.ld missing.o -lmissing)")
    assert inputs.find("gcc", ["loop.ld"]).code == []
    Path("cut.a").write_bytes((files / "a/libf.a").read_bytes()[:200])
    with pytest.raises(TriarchError, match=r"cut\.a: it is cut short"):
        inputs.find("gcc", ["cut.a"])


def test_a_link_with_no_device_code_keeps_its_words_and_its_launcher(files, monkeypatch, tmp_path):
    monkeypatch.chdir(files)
    (tmp_path / "settings").write_text("hip\nclang++\n\n")
    log = script(tmp_path / "log", f'echo "$@" >> {tmp_path}/commands; exec "$@"')
    option = f"--triarch-device-link={tmp_path}/settings"
    rest = ["main.o", "@outer/outer.rsp", "-o", str(tmp_path / "app")]
    assert device_link.main(str(log), "gcc", option, *rest) == 0
    run(tmp_path / "app", status=7)
    (command,) = (tmp_path / "commands").read_text().splitlines()
    assert command.startswith("gcc main.o @")


def test_lost_settings_are_an_error_that_names_them(capsys):
    assert device_link.main("gcc", "--triarch-device-link=/no/such/file") == 1
    assert "/no/such/file" in capsys.readouterr().err
