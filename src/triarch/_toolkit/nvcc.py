"""The toolkit's bin/nvcc.

It runs for every source. So this package imports a backend, or a slow module of the standard
library, only where that is needed.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from contextlib import ExitStack

from triarch import __version__
from triarch._model.errors import TriarchError
from triarch._toolkit import command_line, compiling, record
from triarch._toolkit.command_line import DEVICE, Job
from triarch._toolkit.record import CAPABILITY, RELEASE, Toolkit
from triarch._toolkit.running import Runner, StepFailedError

_HELP = """Usage: nvcc [options] <inputfile>

This is Triarch's nvcc. It takes the options in the manual of NVIDIA's, and builds for {}
whichever architectures they name. --dryrun shows the commands that it would run."""


def _version(toolkit: Toolkit) -> str:
    """Returns the --version text. CMake recognises its second line, and tools read the third."""
    return (
        f"Triarch {__version__}'s nvcc for {' '.join(toolkit.architectures)}, "
        f"with {toolkit.title}\n"
        "(in the place of nvcc: NVIDIA (R) Cuda compiler driver)\n"
        f"Cuda compilation tools, release {RELEASE}, V{RELEASE}.0"
    )


def _answer(job: Job, toolkit: Toolkit) -> str:
    """Returns the output of options that only print, such as --version, or "" if there are none."""
    answers = {
        "-V": _version(toolkit),
        "-h": _HELP.format(" ".join(toolkit.architectures)),
        "-arch-ls": f"compute_{CAPABILITY}",
        "-code-ls": f"sm_{CAPABILITY}",
    }
    return "\n".join(answers[option.name] for option in job.named(*answers))


def _show_the_toolkit(runner: Runner) -> None:
    """Prints the `nvcc -v` lines from which CMake learns the folders and default architecture."""
    toolkit = runner.toolkit
    runner.show(f"_HERE_={toolkit.root}/bin")
    runner.show(f"TOP={toolkit.root}")
    runner.show(f"NVVMIR_LIBRARY_DIR={toolkit.root}/nvvm/libdevice")
    runner.show(f"PATH={os.environ.get('PATH', '')}")
    runner.show(f'INCLUDES="-I{toolkit.include}"')
    runner.show(f"LIBRARIES=  {toolkit.library_flag}")
    runner.show(f"SOURCES_SEE=-arch compute_{CAPABILITY}")


def _compile_only(job: Job, runner: Runner) -> None:
    sources = [source for source in job.inputs if source.language]
    if len(sources) > 1 and job.value("-o"):
        raise TriarchError(
            f"nvcc was given {len(sources)} sources, and -o names the output of one.",
            "Compile each by itself, or leave -o out.",
        )
    if not sources or (job.phase == "-fatbin" and any(s.language != DEVICE for s in sources)):
        raise TriarchError(f"nvcc has no source from which {job.phase} makes a file.", "Name one.")
    for source in sources:
        if job.phase in ("-M", "-MM"):
            output = runner.temporary("preprocessed")
        else:
            output = job.value("-o") if job.phase == "-E" else compiling.output_of(job, source)
        compiling.compile_source(job, runner, source, output)


def _build(job: Job, runner: Runner) -> None:
    if not job.inputs and not job.named("-l"):
        raise TriarchError("nvcc has no input files.", "Name a source, or see `nvcc --help`.")
    if job.phase in ("-E", "-M", "-MM", "-c", "-fatbin"):
        _compile_only(job, runner)
        return
    from triarch._toolkit import linking

    files = []
    for source in job.inputs:
        files.append(source.path)
        if source.language:
            files[-1] = runner.temporary(f"{os.path.basename(source.path)}.o")
            compiling.compile_source(job, runner, source, files[-1])
    if job.phase == "-dlink":
        linking.link_device_code(job, runner, files)
    elif job.phase == "-lib":
        linking.archive(job, runner, files)
    else:
        linking.link(job, runner, files, job.output("a.out"))
    if job.phase == "-run":
        runner.run([os.path.abspath(job.output("a.out")), *job.listed("-run-args")])


def main(root: str, arguments: Sequence[str]) -> int:
    try:
        toolkit, job = record.load(root), command_line.read(arguments, os.environ)
        if answer := _answer(job, toolkit):
            print(answer)
            return 0
        with ExitStack() as cleanup:
            runner = Runner(toolkit, cleanup, bool(job.named("-v")), bool(job.named("-dryrun")))
            _show_the_toolkit(runner)
            _build(job, runner)
    except TriarchError as error:
        print(error, file=sys.stderr)
        return 1
    except StepFailedError as failure:
        return int(failure.args[0])
    except KeyboardInterrupt:
        return 130
    return 0
