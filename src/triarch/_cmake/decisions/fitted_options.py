"""Turns the options that a device source is given into words that its compiler takes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from triarch._cmake.decisions.given_options import Given
from triarch._cmake.decisions.tree import Tree
from triarch._cmake.project.expressions import is_unknown, unsealed
from triarch._model.errors import TriarchError
from triarch._options import table, translation
from triarch._options.fitting import Compiler, Fitter, Words
from triarch._options.parsing import Option
from triarch._options.translation import NoEqualError, Translation

OPENMP = re.compile(r"-(fopenmp|qopenmp|fiopenmp|mp)")  # the options that turn OpenMP on
# These options are left out of probes: they cannot clash with another option, and a probe would
# lack the files that some of them name.
_NOT_PROBED = ("-D", "-U", "-I", "-isystem", "-include", "-std", "-x")


class Compilers(NamedTuple):
    device: Fitter
    host: Compiler


class Fitted(NamedTuple):
    given: Given
    words: Words

    @property
    def is_changed(self) -> bool:
        return self.words != self.given.option.words


def turns_on_openmp(option: Option) -> bool:
    return bool(OPENMP.fullmatch(option.name))


class OptionFitter:
    """Fits the options of one source to the device compiler. `what` names the source in errors."""

    def __init__(
        self, tree: Tree, compilers: Compilers, written_in: tuple[str, ...], what: str
    ) -> None:
        self._tree, self._compilers, self._written, self._what = tree, compilers, written_in, what
        self._own = tree.language.name

    def fit(self, options: Sequence[Given]) -> list[Fitted]:
        translations = [self._translate(given, options) for given in options]
        doubtful = [option for each in translations for option in each.doubtful]
        forms = self._forms(doubtful, options, translations) if doubtful else {}
        fitted = []
        for given, each in zip(options, translations):
            words: Words = ()
            for part in each.parts:
                if isinstance(part, str):
                    words += (part,)
                else:
                    words += forms[part] or self._without_a_form(given, part)
            fitted.append(Fitted(given, words))
        of_openmp = (form or () for option, form in forms.items() if turns_on_openmp(option))
        is_guarded = any("-Werror=" in word for form in of_openmp for word in form)
        return self._with_warnings(fitted) if is_guarded else fitted

    def _translate(self, given: Given, all_given: Sequence[Given]) -> Translation:
        option = given.option
        if given.language == self._own or (given.arrives and self._own == "CXX"):
            return Translation(option.words)
        if option.name == "-std" and not given.arrives:  # standard.py handles -std
            return Translation()
        is_nvccs = given.language == "CUDA" or (not given.language and "CUDA" in self._written)
        try:
            if is_nvccs and option.spelling == table.CLANG:
                return translation.of_nvccs_host(option, self._own)
            return translation.translate(option, self._own)
        except NoEqualError as cause:
            # The option may be dropped if the project's device flags already pass it to the host
            # compiler, which shows that the kernels can do without it.
            own = (word for g in all_given if g.language == self._own for word in g.option.words)
            if any(option.words[0] in re.split("[=, ]", word) for word in own):
                return Translation()
            raise self._refusal(given, option, str(cause)) from None

    def _forms(
        self, doubtful: list[Option], options: Sequence[Given], translations: list[Translation]
    ) -> dict[Option, Words | None]:
        fitter = self._compilers.device
        sure = (
            each.words
            for given, each in zip(options, translations)
            if given.option.name not in _NOT_PROBED and not given.conditions
        )
        known = tuple(word for words in sure if not any(map(is_unknown, words)) for word in words)
        unknown = [option for option in doubtful if any(map(is_unknown, option.words))]
        forms = fitter.fit([option for option in doubtful if option not in unknown], known)
        return {**forms, **{option: next(iter(fitter.forms(option)), None) for option in unknown}}

    def _without_a_form(self, given: Given, option: Option) -> Words:
        """Drops, keeps or refuses an option that the device compiler accepts in no form."""
        if option.has("essential") or turns_on_openmp(option):
            raise self._refusal(given, option, "it does not take that option, or does not heed it")
        if not option.name.startswith("-W") and not self._compilers.host.takes([option.words])[0]:
            # No compiler knows this option of no particular language, so the build reports it.
            if not given.language:
                return option.words
            raise self._refusal(given, option, "neither it nor the C++ compiler knows the option")
        self._tree.commands.note(
            f"note: only host sources get {' '.join(option.words)}, "
            "which device sources cannot take."
        )
        return ()

    def _with_warnings(self, fitted: list[Fitted]) -> list[Fitted]:
        """Removes -w, which would hide the errors for the OpenMP pragmas that are skipped."""
        self._tree.commands.note(
            f"note: {self._tree.setup.compiler_title} cannot give device sources all of this "
            "project's OpenMP. A pragma that it would skip is an error."
        )
        for given, words in fitted:
            if "-w" in words and given.arrives and not given.place:
                raise TriarchError(
                    f"{self._what} is given OpenMP, and {given.origin} has -w.",
                    "The device compiler would then skip OpenMP's pragmas in silence.",
                    "Take -w out, or write -Wno-everything in its place.",
                )
        return [f._replace(words=tuple(w for w in f.words if w != "-w")) for f in fitted]

    def _refusal(self, given: Given, option: Option, cause: str) -> TriarchError:
        compiler = self._tree.setup.compiler_title or "the C++ compiler"
        return TriarchError(
            f"cannot give '{unsealed(' '.join(option.words))}', from {given.origin}, to "
            f"{self._what}.",
            f"It may change results, and {compiler} has no equal: {cause}.",
            f"Take it out where TRIARCH_BACKEND_USED is {self._tree.setup.backend}, or give it "
            "only to the sources that need it, with set_source_files_properties().",
        )
