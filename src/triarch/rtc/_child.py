"""Calls hiprtc in a process of its own, which may crash. It imports nothing of Triarch's.

_child.py FOLDER    reads FOLDER/job, and writes FOLDER/answer, FOLDER/code and FOLDER/headers
"""

from __future__ import annotations

import importlib
import json
import os
import re
import resource
import sys
from typing import Any


def _compile(hiprtc: Any, job: dict[str, Any], folder: str) -> dict[str, Any]:
    def checked(answer: tuple[Any, ...]) -> Any:
        if answer[0]:
            raise RuntimeError(answer[0].name)
        return answer[-1]

    names = [name.encode() for name in job["headers"]]
    # hiprtc refuses an empty file.
    source, *texts = ((text or "\n").encode() for text in (job["source"], *job["headers"].values()))
    name = job["name"].encode()
    program = checked(hiprtc.hiprtcCreateProgram(source, name, len(names), texts, names))
    for kernel in job["kernels"]:
        checked(hiprtc.hiprtcAddNameExpression(program, kernel.encode()))
    # The headers are not listed with -MD, which from clang 21 lists nothing for the device.
    listing = ("-header-include-file", os.path.join(folder, "headers"), "-sys-header-deps")
    options = [*job["options"], *(word for option in listing for word in ("-Xclang", option))]
    (status,) = hiprtc.hiprtcCompileProgram(program, len(options), list(map(os.fsencode, options)))
    size = checked(hiprtc.hiprtcGetProgramLogSize(program))
    log = bytearray(size + 1)
    if size:
        checked(hiprtc.hiprtcGetProgramLog(program, log))
    answer: dict[str, Any] = {"log": log.rstrip(b"\0").decode(errors="replace")}
    if status:
        return {**answer, "refused": status.name}
    code = bytearray(checked(hiprtc.hiprtcGetCodeSize(program)))
    checked(hiprtc.hiprtcGetCode(program, code))
    with open(os.path.join(folder, "code"), "wb") as file:
        file.write(code)
    lowered = (checked(hiprtc.hiprtcGetLoweredName(program, k.encode())) for k in job["kernels"])
    symbols = [name.decode() if isinstance(name, bytes) else str(name) for name in lowered]
    return {**answer, "symbols": dict(zip(job["kernels"], symbols))}


def main(folder: str) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with open(os.path.join(folder, "job"), encoding="utf-8") as file:
        sys.path[:], job = json.load(file)
    answer: dict[str, Any]
    try:
        hiprtc = importlib.import_module("hip").hiprtc
        answer = {"version": list(hiprtc.hiprtcVersion()[1:])}
    except (ImportError, RuntimeError) as error:
        answer = {"missing": str(error)}
    else:
        try:
            answer = _compile(hiprtc, job, folder) if job else answer
        except RuntimeError as error:
            answer = {"refused": str(error)}
    with open("/proc/self/maps", encoding="utf-8", errors="surrogateescape") as maps:
        found = re.findall(
            r"(?m) (/.*/lib(?:hiprtc|amdhip|amd_comgr|LLVM|clang)[^/\n]*)$", maps.read()
        )
    with open(os.path.join(folder, "answer"), "w", encoding="utf-8") as file:
        json.dump({**answer, "libraries": sorted(set(found))}, file)


if __name__ == "__main__":
    main(sys.argv[1])
