"""Reads nvcc's command line, by the table in _options/options.tsv."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from triarch._linking import response_files
from triarch._model.errors import TriarchError, suggestion
from triarch._model.request import Setting
from triarch._options import parsing, table, translation
from triarch._options.parsing import Option
from triarch._system.files import read_bytes

DEVICE, C, CXX = "cu", "c", "c++"  # as -x spells them
_LANGUAGES = {".cu": DEVICE, ".c": C, **dict.fromkeys((".cc", ".cxx", ".cpp", ".C"), CXX)}
_LINKED = re.compile(r".*\.(o|obj|lo|a|lib|res|so(\.[0-9.]+)?)", re.DOTALL)
# This maps each option that says where to stop to the phase that it selects.
_PHASES = {
    **{name: name for name in "-E -M -MM -c -fatbin -dlink -link -lib -run".split()},
    **dict.fromkeys(("-dc", "-dw", "-fdevice-syntax-only"), "-c"),
    "-cubin": "-fatbin",
}
_FORWARDING = ("to-host-compiler", "to-host-linker", "opts")


class Input(NamedTuple):
    path: str
    language: str  # empty for a file that is only linked


class Job(NamedTuple):
    """One call of nvcc."""

    inputs: list[Input]
    options: list[Option]  # nvcc's own options, in order
    host_words: list[str]  # for the host compiler

    def named(self, *names: str) -> list[Option]:
        return [option for option in self.options if option.name in names]

    def value(self, name: str) -> str:
        """Returns the value that the option was last given, or "" if it is absent."""
        return next((option.value for option in reversed(self.named(name))), "")

    def listed(self, name: str) -> list[str]:
        """Returns the items of each use of an option that takes a list."""
        return [item for option in self.named(name) for item in translation.values_of(option)]

    @property
    def phase(self) -> str:
        """Returns the last step to run, spelled as the option that asks for it, such as -c."""
        given = {_PHASES[option.name]: option for option in self.named(*_PHASES)}
        if given.keys() & {"-M", "-MM", "-E", "-fatbin"}:
            given.pop("-c", None)  # ccache and FindCUDA leave -c on such command lines
        if "-dlink" in given and given.keys() & {"-fatbin", "-lib"}:
            raise refusal(given["-dlink"], "here it makes only an object. Pack that in a new step")
        if len(given) > 1:
            both = " and ".join(option.words[0] for option in given.values())
            raise TriarchError(
                f"nvcc was given {both}, which stop at different steps.", "Keep one."
            )
        return next(iter(given), "-link")

    @property
    def is_separable(self) -> bool:
        last = self.named("-dc", "-dw", "-rdc")[-1:]
        return any(option.name == "-dc" or option.value == "true" for option in last)

    def output(self, default: str) -> str:
        """Returns the file that -o names, or else `default` in the folder that -odir names."""
        return self.value("-o") or os.path.join(self.value("-odir"), default)


def refusal(option: Option, cause: str) -> TriarchError:
    return TriarchError(
        f"this nvcc builds for AMD, and cannot take {shlex.join(option.words)}.",
        f"{cause[0].upper()}{cause[1:]}.",
        "Take the option out of the project's flags.",
    )


def handed_on(option: Option) -> list[str]:
    """Returns the words in an option such as -Xcompiler."""
    try:
        return translation.words_in(option)
    except translation.NoEqualError as cause:
        what = f"nvcc cannot read {shlex.join(option.words)}: {cause}."
        raise TriarchError(what, "Mend its quotes.") from None


def _read(words: Sequence[str], within: tuple[str, ...] = ()) -> Iterator[Option | str]:
    """Yields nvcc's options, and each other word by itself. `within` has the open option files."""
    words, at = list(response_files.expand(words)), 0
    while at < len(words):
        option = parsing.first(words[at : at + 2], table.NVCC) if words[at][:1] == "-" else None
        if option is None or option.spelling != table.NVCC:
            yield words[at]
            at += 1
            continue
        if option.words[0] in table.prefixes(table.NVCC) and at + 1 == len(words):
            raise _unknown(words[at])  # the option's value is neither joined to it nor after it
        at += len(option.words)
        if option.name != "-optf":
            yield option
            continue
        for path in translation.values_of(option):
            if os.path.realpath(path) in within:
                raise TriarchError(f"the options file {path} includes itself.", "Take that out.")
            text = read_bytes(path, "options file", "Check the value of --options-file.")
            inner = response_files.split(text.decode("utf-8-sig", "surrogateescape"))
            yield from _read(inner, (*within, os.path.realpath(path)))


def _input(path: str, forced: str) -> Input:
    if _LINKED.fullmatch(path):
        return Input(path, "")
    if language := forced or _LANGUAGES.get(os.path.splitext(path)[1]):
        return Input(path, language)
    raise TriarchError(
        f"nvcc does not know what to do with '{path}'.",
        "It takes .cu, .c, .cc, .cpp, .cxx, .o, .a and .so files. -x names another's language.",
    )


def _unknown(word: str) -> TriarchError:
    name, known = word.partition("=")[0], table.names(table.NVCC)
    if name in known:
        return TriarchError(
            f"nvcc's option {word} lacks its value, or has one that it cannot take."
        )
    return TriarchError(
        f"nvcc has no option {word}.",
        "" if re.match("-([fWm]|$)", name) else suggestion(name, known),  # -f, -W and -m are GCC's
        f"If it is the host compiler's, write -Xcompiler={word}.",
    )


def read(arguments: Sequence[str], environment: Mapping[str, str]) -> Job:
    before, after = (
        Setting(environment.get(name, ""), name).as_words()
        for name in ("NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS")
    )
    parts = list(_read([*before, *arguments, *after]))
    job = Job([], [part for part in parts if isinstance(part, Option)], [])
    forwards = job.named(*(f"-forward-unknown-{whither}" for whither in _FORWARDING))
    for part in parts:
        if isinstance(part, Option):
            if part.name == "-Xcompiler":
                job.host_words.extend(handed_on(part))
            elif not part.has("step") and part.row and part.row.cell("HIP").startswith("!"):
                raise refusal(part, part.row.cell("HIP")[1:])
        elif not part.startswith("-"):
            job.inputs.append(_input(part, job.value("-x")))
        # `triarch env` puts -Wl, into LDFLAGS, which many Makefiles give to nvcc.
        elif forwards or part.startswith("-Wl,"):
            job.host_words.append(part)
        else:
            raise _unknown(part)
    return job
