"""nvcc's later steps: the link of relocatable device code, the host's link, and an archive."""

from __future__ import annotations

import contextlib
import os
import shlex
from collections.abc import Iterator
from pathlib import Path

from triarch._backends import GPU_BACKENDS
from triarch._backends.common import elf
from triarch._linking import device_objects, inputs, response_files
from triarch._model.region import Region
from triarch._options.translation import values_of
from triarch._system.files import write_atomically
from triarch._toolkit import host_compiler
from triarch._toolkit.command_line import Job, handed_on
from triarch._toolkit.running import Runner

# clang's objects call its OpenMP runtime through symbols with these prefixes.
_OPENMP_CALLS = ("__kmpc_",)


def _libraries(job: Job) -> Iterator[str]:
    """Yields the words that follow the objects in a link."""
    for option in job.named("-L", "-l", "-Xlinker"):
        if option.name == "-Xlinker":
            yield from (each for word in handed_on(option) for each in ("-Xlinker", word))
        else:
            yield from (option.name + item for item in values_of(option))


def _code_in(job: Job, runner: Runner, files: list[str]) -> list[str]:
    """Returns the objects and static libraries that a link of these files would read."""
    words = [*job.host_words, *files, *_libraries(job)]
    compiler = host_compiler.command(job, runner.toolkit)[0]
    return [] if runner.pretends else inputs.find(compiler, words).code


def _objects(paths: list[str]) -> Iterator[Region]:
    for path in paths:
        with inputs.opened(path) as file:
            yield from inputs.objects_in(file)


def _device_code(job: Job, runner: Runner, code: list[str]) -> bytes:
    """Returns an object with the relocatable device code that no earlier -dlink has linked."""
    toolkit, folder = runner.toolkit, Path(runner.temporary("device"))
    backend = GPU_BACKENDS[toolkit.backend]
    linker, ties = backend.device_linker, backend.device_link_symbols
    folder.mkdir()
    objects = device_objects.relocatable(linker, code, folder) if linker else {}
    if not linker or not objects:
        return b""
    symbols = (elf.symbols(member, ties) for member in _objects(code))
    linked = {name for each in symbols for name, is_defined in each.items() if is_defined}
    for path in list(objects):
        own = (elf.symbols(member, ties) for member in _objects([path]))
        if any(name in linked for each in own for name in each if not each[name]):
            del objects[path]
    if not objects:
        return b""

    def run(command: list[str]) -> bytes:
        words = response_files.write(command[1:], folder / "device.rsp")
        runner.run([command[0], words, "-o", str(folder / "linked.a")], of_device=True)
        return (folder / "linked.a").read_bytes()

    # An object that was compiled with -G stays unoptimised whatever the level here.
    command = [*toolkit.compiler, "-O3", "-fPIC", "-Qunused-arguments", *toolkit.profile_flags]
    result = linker.link(run, command, objects)
    return result and elf.with_hidden(result, ties)


def link_device_code(job: Job, runner: Runner, files: list[str]) -> None:
    """Performs -dlink. With no relocatable device code, it writes an empty object."""
    output = job.output("a_dlink.o")
    if code := _device_code(job, runner, _code_in(job, runner, files)):
        write_atomically(output, code)
    else:
        empty = ["-w", "-x", "c", "-c", os.devnull, "-o", output]
        runner.run([*host_compiler.command(job, runner.toolkit), *empty])


def link(job: Job, runner: Runner, files: list[str], output: str) -> None:
    """Links a program or a library, with the arguments in nvcc's order and libraries in a group."""
    toolkit, code = runner.toolkit, _code_in(job, runner, files)
    files, folders = list(files), list(toolkit.runtime_folders)
    if not job.named("-nodlink") and (linked := _device_code(job, runner, code)):
        files.insert(0, runner.temporary("dlink.o"))
        Path(files[0]).write_bytes(linked)
    if toolkit.openmp_runtime and any(elf.symbols(each, _OPENMP_CALLS) for each in _objects(code)):
        # libomp comes before libgomp, whose calls it also serves, so that there is one thread pool.
        files.insert(0, toolkit.openmp_runtime)
        folders.append(os.path.dirname(toolkit.openmp_runtime))

    before = [*host_compiler.command(job, toolkit), *job.host_words]
    before += (option.name for option in job.named("-shared", "-pg"))
    if job.named("-r", "--host-relocatable-link"):
        runner.run([*before, "-r", "-nostdlib", *files, *_libraries(job), "-o", output])
        return
    # The toolkit's folder comes first, as a Makefile may name that of NVIDIA's own libraries.
    before += ["-Wl,--start-group", *files]
    runtime = [] if job.value("-cudart") == "none" else ["-lcudart_static"]
    after = [*_libraries(job), "-lcudadevrt", *runtime, "-lrt", "-lpthread", "-ldl"]
    after += ["-Wl,--end-group", "-o", output]
    # -ccbin may name a C compiler, and nvcc's programs always get C++'s libraries.
    hidden = ["-lstdc++", "-lm", *(w for f in folders for w in ("-Xlinker", f"-rpath={f}"))]
    shown = " ".join([shlex.join(before), toolkit.library_flag, shlex.join(after)])
    runner.run([*before, f"-L{toolkit.lib}", *after, *hidden], shown_as=shown)


def archive(job: Job, runner: Runner, files: list[str]) -> None:
    """Performs -lib. The archive is made afresh, so it holds only these objects."""
    output = job.output("a.a")
    options = (word for option in job.named("-Xarchive") for word in handed_on(option))
    if not runner.pretends:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(output)
    runner.run([job.value("-arbin") or "ar", "qcs", *options, output, *files])
