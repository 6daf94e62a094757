"""The headers that HIP's sources include on NVIDIA, for `DIALECT HIP`."""

from __future__ import annotations

from triarch._dialect.table import Header, includes, rename

# The hand-written headers, for what renaming cannot provide, have this path prefix.
_BY_HAND = "triarch/detail/dialect/hip_on_cuda"


def headers(table: list[Header]) -> dict[str, list[str]]:
    """Returns each header's lines by its name, with the runtime's header first."""
    runtime = table[0]
    made: dict[str, list[str]] = {}
    for header in table:
        lines = ["#pragma once", *includes(runtime.hip, *(row.hip for row in header.includes))]
        if header.hip.startswith("hipcub/"):
            lines += includes(f"{_BY_HAND}/cub.hpp")
        lines += includes(header.cuda)
        lines += (line for row in header.names if row.hip for line in rename(row.hip, row.cuda))
        made.setdefault(header.hip, lines)
    made[runtime.hip] += includes(f"{_BY_HAND}.h")
    made["thrust/detail/config.h"] = includes(f"{_BY_HAND}/thrust.hpp")
    return made
