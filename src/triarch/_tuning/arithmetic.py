"""Decides which profiles leave a program's arithmetic unchanged.

The tables list what is known to be harmless, because too many things may change results: besides
fast maths there are -march=native, which fuses multiplies and adds, a macro that picks a type, and
a number of threads that reorders a sum.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

# These options only forward the next flag to a part of the compiler. That flag is judged itself.
_FORWARDER = r"-Xarch_device|-Xarch_host|-Xcompiler|--compiler-options|-Xptxas|--ptxas-options"
_FORWARDER += r"|-Xclang|-mllvm"
_HARMLESS_FLAGS = re.compile(
    r"""
    # The level of optimisation, debug information, warnings and reports.
    -O[0-3s]? | -g[0-3]? | -gline-tables-only | -lineinfo | --generate-line-info | -DNDEBUG
    | -W[\w=+-]+ | -w | -v | -Rpass[\w=.*-]* | -pipe | -mtune=[\w.-]+
    # Inlining, unrolling, calls and the layout of code.
    | -f(no-)?(inline(-functions)?|unroll(-all)?-loops|omit-frame-pointer|plt|math-errno)
    | -finline-limit=\d+ | -falign-[\w=-]+ | -fprefetch-loop-arrays | -fgpu-inline-threshold=\d+
    | -amdgpu-(early-inline-all|function-calls)(=\w+)? | -(inline|unroll)-threshold=\d+
    # Registers and caches.
    | --?maxrregcount(=\d+)? | \d+ | -dlcm=\w+ | -dscm=\w+ | --def-(load|store)-cache=\w+
    | -ftarget-register-alloc-mode=[\w:,]+ | -m(no-)?cumode
    """,
    re.VERBOSE,
)
_HARMLESS_VARIABLES = re.compile(
    r"""
    # Queues, copies, page migration, loading and waiting.
    CUDA_(LAUNCH_BLOCKING|DEVICE_MAX_(COPY_)?CONNECTIONS|MODULE_LOADING|CACHE_\w+)
    | HSA_(XNACK|ENABLE_(PEER_)?SDMA|ENABLE_INTERRUPT|NO_SCRATCH_RECLAIM) | GPU_MAX_HW_QUEUES
    | HIP_(LAUNCH_BLOCKING|FORCE_DEV_KERNARG|ENABLE_DEFERRED_LOADING) | AMD_DIRECT_DISPATCH
    | UR_L0_(USE_COPY_ENGINE|V2_FORCE_DISABLE_COPY_OFFLOAD|USE_IMMEDIATE_COMMANDLISTS)
    | SYCL_CACHE_\w+
    # Where the host's threads run, and how they wait.
    | OMP_(PROC_BIND|PLACES|WAIT_POLICY|STACKSIZE)
    """,
    re.VERBOSE,
)


def _is_harmless(flag: str) -> bool:
    forwarded = re.fullmatch(rf"(?:{_FORWARDER})(?:=(.+))?", flag)
    if forwarded and forwarded[1]:
        return all(map(_is_harmless, forwarded[1].split(",")))
    return bool(forwarded or _HARMLESS_FLAGS.fullmatch(flag))


def doubtful(part: str, words: Iterable[str]) -> str:
    """Returns the first word that may change results, or "". `part` is "flags" or "variables"."""
    is_harmless = _is_harmless if part == "flags" else _HARMLESS_VARIABLES.fullmatch
    return next((word for word in words if not is_harmless(word)), "")
