"""Each function that a dialect supplies has a check, and each that CUDA declares is supplied."""

import re
from pathlib import Path

import pytest
import record
from support.programs import ROOT, run, triarch_json

from triarch._dialect.headers import write_headers

pytestmark = pytest.mark.slow

CUDA_HEADERS = "cuda_runtime.h cuda_fp16.h cuda_bf16.h cuComplex.h".split()
MORE_HEADERS = """cooperative_groups/reduce.h cub/warp/warp_scan.cuh curand_kernel.h cufft.h cuda.h
    nvrtc.h cuda_profiler_api.h nvtx3/nvtx3.hpp cuda_fp8.h cuda/atomic cuda/functional
    cuda/std/complex nvml.h""".split()
# The emulator has no textures and ROCm's libraries cannot run on it, so these programs stand in.
OTHER_PROGRAMS = sorted(Path(__file__).with_name("libraries").glob("*.c*"))
OTHER_PROGRAMS += sorted(Path(__file__).with_name("stated").glob("*.cu"))
# What only the dialect's own code calls.
INTERNAL = re.compile(
    r"""triarch_detail_(reach.*|as_texel|lanes_of_group|dispatch_id)
    |triarch_detail_(check_device|\w+_context|device_at|get_\w+s_attribute|packed_arguments)
    |triarch_detail_(is_among|translate|message_of)|triarch_hip_(mark|push|pop|start|stop)
    |fold_warps|prepare|place_among|block_(size|count)|sync_warps|arrivals""",
    re.VERBOSE,
)
# CUDA's headers also declare their own helpers, and some names that its reference has never listed.
NOT_IN_THE_REFERENCE = re.compile(
    r"""__(nv_(?!bswap)|nvvm_|internal_|float_simpl_|cuda|pm\d|pow_helper|cmath_power|h(sin|cos)_internal).*
    |__(i|u|f|d|us|ll|ill|ull|u128|f2|f4)Atomic.*|.*_impl|__(signbit|finite|isinf|isnan)l
    |any|all|ballot|syncthreads_\w+|fdivide|d(add|sub|mul)|[a-z]+2(double|u?int|u?ll)
    |new|delete|sizeof|_U|bool|char|short|int|long|float|make_\w+_(16|32)a""",
    re.VERBOSE,
)


def text_of(preprocessed, wanted):
    """The part of a preprocessed source that comes from the files whose paths are `wanted`."""
    pieces = re.split(r'(?m)^# \d+ "(.*)".*$', preprocessed)[1:]
    return "".join(text for path, text in zip(pieces[::2], pieces[1::2]) if wanted(path))


@pytest.fixture(scope="module")
def on_amd(toolchain, tmp_path_factory):
    """The compiler and its options for a source in CUDA's spelling."""
    folder = tmp_path_factory.mktemp("dialect")
    flags = triarch_json("flags", "--arch=gfx90a", env=toolchain("hip7"))
    write_headers("CUDA", str(folder), flags["compiler"], [])
    options = [f"-I{folder}", *flags["compile"], "--cuda-device-only", "-include", "cuda_runtime.h"]
    return flags["compiler"][0], options


def source_with(headers, folder, body=""):
    source = folder / "all.cu"
    source.write_text("".join(f"#include <{header}>\n" for header in headers) + body)
    return source


def words_in(compiler, options, sources):
    """With macros expanded, as they put many names together."""
    own = str(Path(__file__).parent)
    expanded = (run(compiler, *options, "-E", source).stdout for source in sources)
    text = "".join(text_of(each, lambda path: path.startswith(own)) for each in expanded)
    return set(re.findall(r"\w+", re.sub(r'"(\\.|[^"\\])*"', "", text)))


def test_each_function_for_cuda_has_a_check(on_amd, tmp_path):
    compiler, options = on_amd
    supplied = """functionDecl(
        isExpansionInFileMatching("dialect/cuda_on_hip"),
        unless(anyOf(isImplicit(), isPrivate(), isProtected(), hasAttr("attr::Unavailable"))),
        unless(hasAncestor(decl(anyOf(namespaceDecl(hasName("triarch")), functionDecl())))))"""
    query = [Path(compiler).with_name("clang-query"), "-c", "set output detailed-ast"]
    query += ["-c", "match " + " ".join(supplied.split())]
    found = run(*query, source_with(CUDA_HEADERS + MORE_HEADERS, tmp_path), "--", *options).stdout
    names = set(
        re.findall(r"(?m)^(?:Function|CXXMethod)Decl .*?> .*?\b(?<!operator )(\w+) '", found)
    )
    assert len(names) > 700 and {"__fadd_rz", "shfl_xor", "HeadSegmentedSum"} <= names
    names = {name for name in names if not INTERNAL.fullmatch(name)}
    used = words_in(compiler, options, [*record.PROGRAMS.glob("*.cu"), *OTHER_PROGRAMS])
    assert not names - used, " ".join(sorted(names - used))


def test_each_function_for_hip_has_a_check(prefix, tmp_path):
    """nvcc has no listing of declarations, so these are found by their shape."""
    write_headers("HIP", str(tmp_path), [], [])
    nvcc = f"{prefix('cuda')}/bin/nvcc"
    options = ["-x", "cu", "-arch=sm_90", f"-I{tmp_path}", f"-I{ROOT}/csrc/include"]
    expanded = run(nvcc, *options, "-E", source_with(["hip/hip_runtime.h"], tmp_path)).stdout
    text = text_of(expanded, lambda path: "dialect/hip_on_cuda" in path)
    names = set(
        re.findall(r"\b((?:triarch_detail)?__\w+|\w*[aA]tomic[A-Z]\w+|hip\w+) ?\([^()]*\) *{", text)
    )
    assert len(names) > 35 and {"__lane_id", "safeAtomicAdd", "hipInit"} <= names
    assert sorted(names - words_in(nvcc, options, record.PROGRAMS.glob("*.hip"))) == []


def test_each_of_cudas_device_functions_is_supplied_or_refused_by_name(on_amd, prefix, tmp_path):
    nvcc = [f"{prefix('cuda12')}/bin/nvcc", "-arch=sm_90", "-E"]
    elsewhere = re.compile(r"texture|surface|runtime|driver|channel|fp128|tile")
    text = text_of(
        run(*nvcc, source_with(CUDA_HEADERS, tmp_path)).stdout,
        lambda path: "/targets/" in path and not elsewhere.search(Path(path).name),
    )
    text = re.sub(r'"(\\.|[^"\\])*"', "", text).replace("__attribute__((device))", "@")
    text = re.sub(r"__attribute__\s*\(\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)\)", "", text)
    names = set(re.findall(r"@[^;{}(]*?\b(\w+)\s*\(", text))
    assert len(names) > 900 and {"__vsadu4", "__hfma2_relu", "erfcinvf"} <= names
    uses = "".join(
        f"#ifndef {name}\nusing ::{name};\n#endif\n"
        for name in names
        if not NOT_IN_THE_REFERENCE.fullmatch(name)
    )
    compiler, options = on_amd
    source = source_with(CUDA_HEADERS, tmp_path, f"namespace declared {{\n{uses}}}\n")
    run(compiler, *options, "-fsyntax-only", "-ferror-limit=0", source)
