"""Every command, with output that cannot be written."""

import json
import os
import subprocess
import sys

import pytest
from support.programs import run, sample, triarch

from triarch.cli import main

COMMANDS = [
    "--version",
    "--help",
    "--cmake-dir",
    "tune --help",
    "detect",
    "plan --backend=cpu --json",
    "snapshot",
    "env --backend=cpu",
    "flags --openmp --arch=sm_90",
    "init",
    "inspect /bin/sh",
    "run --list --json",
    "run --profile=baseline --json",
    "grids record -- true",
]
TRIARCH = [sys.executable, "-m", "triarch"]


@pytest.fixture
def shell(tmp_path):
    """Runs a line in which "$@" is the command."""
    (tmp_path / "CMakeLists.txt").touch()

    def with_line(line, *words, **options):
        done = run("sh", "-c", line, "-", *TRIARCH, *words, cwd=tmp_path, **options)
        assert "Traceback" not in done.stderr and "Exception" not in done.stderr
        return done

    return with_line


@pytest.mark.parametrize("command", COMMANDS)
def test_a_full_disk(command, shell):
    said = shell('"$@" > /dev/full', *command.split(), status=2).text
    assert "cannot write the standard output. No space left on device. Free some space" in said


@pytest.mark.parametrize("command", ["--help", "snapshot", "run --list --json"])
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_closed_output_and_a_pipe_without_a_reader(command, unbuffered, shell):
    env = {"PYTHONUNBUFFERED": unbuffered}
    assert "standard output" in shell('"$@" >&-', *command.split(), env=env, status=2).stderr
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        words, env = [*TRIARCH, *command.split()], {**os.environ, **env}
        done = subprocess.run(words, stdout=pipe, stderr=subprocess.PIPE, env=env)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_disk_that_fills_during_the_last_write(unbuffered, shell, tmp_path):
    """The limit is 512 bytes, so the system takes a part of the text and reports no error."""
    (tmp_path / "f").write_bytes(b"\n" * 510)
    env = {"PYTHONUNBUFFERED": unbuffered}
    assert "ulimit -f" in shell('ulimit -f 1; "$@" >> f', "snapshot", env=env, status=2).stderr


def test_a_file_that_cannot_be_replaced_whole_stays_as_it_is(shell, tmp_path):
    (tmp_path / "CMakePresets.json").write_text('{"version": 6}')
    assert "CMakePresets.json. File too large" in shell('ulimit -f 1; "$@"', "init", status=2).text
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "CMakeLists.txt": "",
        "CMakePresets.json": '{"version": 6}',
    }


def test_a_command_that_prints_nothing_needs_no_output(shell, tmp_path):
    shell('"$@" >&-', "snapshot", "-o", "node.json")
    assert json.loads((tmp_path / "node.json").read_text())["format"] == 1


@pytest.mark.parametrize("errors", ["2>&-", "2>/dev/full"])
def test_lost_messages_change_neither_the_output_nor_the_status(errors, shell):
    assert shell(f'"$@" {errors}', "plan", "--arch=nonsense", status=2).stdout == ""
    noted = ["run", "--profile=sdma-off", "--machine", sample("h100"), "--", "echo", "ran"]
    assert "no meaning" in triarch(*noted).stderr
    assert shell(f'"$@" {errors}', *noted).stdout == "ran\n"


def test_a_jobs_log_is_added_to_and_not_replaced(shell, tmp_path):
    shell('{ echo before; "$@"; echo after; } >> log', "snapshot", "-o", "/dev/stdout")
    before, *snapshot, after = (tmp_path / "log").read_text().splitlines()
    assert (before, after, json.loads("".join(snapshot))["format"]) == ("before", "after", 1)


def test_a_recording_reaches_its_file_though_the_output_fails(shell, tmp_path):
    shell('"$@" > /dev/full', "grids", "record", "--json", "--output=g", "--", "true", status=2)
    assert json.loads((tmp_path / "g").read_text())["status"] == 0


def test_names_that_the_outputs_encoding_lacks(shell, tmp_path):
    for name in ("Größe", os.fsdecode(b"Gr\xf6\xdfe")):
        (tmp_path / name).mkdir()
        (tmp_path / name / "CMakeLists.txt").touch()
    shell('"$@" > said', "init", name, env={"PYTHONIOENCODING": "utf-8:strict"})
    assert b"Gr\xf6\xdfe/CMakePresets.json" in (tmp_path / "said").read_bytes()
    said = shell('"$@"', "init", "Größe", env={"PYTHONIOENCODING": "ascii"}, status=2).stderr
    assert "Use a UTF-8 locale" in said


def test_any_other_failure_of_the_system_is_a_message(shell):
    line = 'mkdir gone; cd gone; rmdir ../gone; "$@"'
    assert "No such file or directory" in shell(line, "run", "--list", status=2).stderr


def test_a_callers_streams_are_used(capsys):
    assert main(["--cmake-dir"]) == 0 and main(["plan", "--arch=nonsense"]) == 2
    output, errors = capsys.readouterr()
    assert output.endswith("cmake\n") and "nonsense" in errors
