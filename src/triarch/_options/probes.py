"""Asks real compilers about options, and remembers the answers."""

from __future__ import annotations

import os
import zlib
from collections.abc import MutableMapping, Sequence

from triarch._model.request import Request

# Some options fail only on a kernel, on a local array, or on the standard library's templates.
_PROGRAM = """
#include <cmath>
#include <triarch/device.hpp>
#include <vector>
#ifdef __CHAR_UNSIGNED__  // nvcc may pass an option to the preprocessor, and not heed it
static_assert(static_cast<char>(-1) > 0, "char is unsigned");
#else
static_assert(static_cast<char>(-1) < 0, "char is signed");
#endif
std::vector<double> probe(std::size_t count);
std::vector<double> probe(std::size_t count) {
  triarch::device_buffer<double> buffer(count);
  double* const data = buffer.data();
  triarch::for_each(count, [=] TRIARCH_HOST_DEVICE(std::size_t i) {
    double window[16] = {};
    for (std::size_t k = 0; k < count; ++k) window[(i + k) % 16] += data[k];
    data[i] = std::sqrt(window[count % 16]);
  });
  std::vector<double> result(count);
  triarch::copy(data, data + count, result.data());
  return result;
}
"""
_EMPTY = "typedef int probe;\n"


class RealCompiler:
    """A `fitting.Compiler` that runs a command, and caches the results in the tree's `answers`."""

    def __init__(self, command: Sequence[str], answers: MutableMapping[str, object]) -> None:
        self._command, self._answers = tuple(command), answers

    def takes(self, lists: Sequence[tuple[str, ...]]) -> list[bool]:
        return self._compiles(lists, _EMPTY)

    def builds(self, options: tuple[str, ...]) -> bool:
        return self._compiles([options], _PROGRAM)[0]

    def _compiles(self, lists: Sequence[tuple[str, ...]], source: str) -> list[bool]:
        # This import is late because it loads every backend, and most trees probe nothing.
        from triarch._backends.common import compiler_probes

        keys = [repr((*self._command, *options, zlib.crc32(source.encode()))) for options in lists]
        new = {key: options for key, options in zip(keys, lists) if key not in self._answers}
        files = ["-c", compiler_probes.SOURCE, "-o", compiler_probes.OUTPUT]
        commands = [[*self._command, *options, *files] for options in new.values()]
        outcomes = compiler_probes.run_all(Request({}, os.environ), commands, source)
        for (key, options), outcome in zip(new.items(), outcomes):
            # clang ignores an unknown option after -Xarch_host, so such options are probed again.
            hosts = [word for flag, word in zip(options, options[1:]) if flag == "-Xarch_host"]
            if hosts and not outcome.failure:
                asking = [self._command[0], "-###", "-x", "c++", *hosts, *files]
                (outcome,) = compiler_probes.run_all(Request({}, os.environ), [asking])
            self._answers[key] = not outcome.failure
        return [bool(self._answers[key]) for key in keys]
