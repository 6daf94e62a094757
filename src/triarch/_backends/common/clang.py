"""What the device compilers that are built on clang have in common."""

from __future__ import annotations

from triarch._model.plan import Plan

STRICT_OPTIONS = ("-Werror=unknown-warning-option", "-Werror=ignored-optimization-argument")
# Without OpenMP, clang silently skips OpenMP pragmas. This option makes each one an error.
REFUSE_OPENMP = ("-Werror=source-uses-openmp",)


def host_forms(option: tuple[str, ...]) -> list[tuple[str, ...]]:
    # These options make objects that only clang could link, as they hold bitcode or need clang's
    # runtime libraries.
    if option[0].startswith(("-flto", "-ffat-lto", "--coverage", "-fprofile-", "-ftest-coverage")):
        return []
    return [option, ("-Xarch_host", *option)] if len(option) == 1 else [option]


def flags_for_no_paths(plan: Plan) -> list[str]:
    """Returns flags that keep this machine's paths out of the vendor's assertions."""
    runtime = plan.libraries.get("runtime")
    folders = (*(runtime.include_dirs if runtime else ()), *plan.tools.sort_include_dirs)
    own = (folder for folder in dict.fromkeys(folders) if folder != "/usr/include")
    return [f"-fmacro-prefix-map={folder}=include" for folder in own]
