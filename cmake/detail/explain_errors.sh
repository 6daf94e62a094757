# usage: explain_errors.sh TARGET TOOL_FOLDER PYTHON COMMAND...
#
# Compiles a source of a target with device code, and adds a suggested fix to known errors. An
# undefined device symbol is an error even where the compiler would leave the failure to run time.
#
# TOOL_FOLDER may be empty. It is added to PATH here, so that clangd can still parse the command.
target=$1
PATH=$PATH${2:+:$2}
python=$3
shift 3
{
    said=$("$@" 2>&1 >&3)
    status=$?
    # clang refuses a few constructs that nvcc accepts, and second_try.py works around them.
    case $status$*$said in
    0*) ;;
    */triarch/dialect*-x\ hip*"error: expected expression"* | */triarch/dialect*-x\ hip*"' in asm"*)
        said=$(printf '%s\n' "$said" | "$python" "${0%/*}/run_module.py" second_try "$@" 2>&1 >&3)
        status=$?
        ;;
    esac
} 3>&1
[ -z "$said" ] || printf '%s\n' "$said" >&2

# An OpenMP target region is refused here, because GCC would copy nvcc's assembly into the code that
# it offloads, and the link would fail.
case $status$* in
0*-Xcompiler=-foffload=[!d]*)
    for word; do
        if [ "${before:-}" = -o ] && grep -aq '[.]gnu[.]offload_lto_' "$word"; then
            rm "$word"
            said="has a target region" status=1
        fi
        before=$word
    done
    ;;
esac

needs_dialect() {
    echo "Triarch: this source looks as if it is written in $1, and the build is for another vendor." >&2
    echo "  Give DIALECT $1 to $target, as in triarch_target_sources($target DIALECT $1)." >&2
    exit $status
}

# A target with the other vendor's DIALECT is recognised by the dialect folder in its options.
case $status$* in
0*) ;;
*/triarch/dialect*)
    while IFS='	' read -r pattern cause fix; do
        case $pattern in "#"*) continue ;; esac
        case $said in *$pattern*) printf 'Triarch: %s\n  %s\n' "$cause" "$fix" ;; esac
    done <"${0%/*}/cuda_errors.tsv" | awk '!seen[$0]++' >&2
    ;;
*TRIARCH_BACKEND_IS_HIP*)
    case $said in
    *"'cuda"*".h' file not found"* | *"'cub/"*"' file not found"* | *" cuda"*".h: No such file"* | \
        *"undeclared identifier 'cuda"[A-Z]* | *"unknown type name 'cuda"[A-Z]* | \
        *"undeclared identifier 'threadIdx'"* | *"undeclared identifier 'blockIdx'"*)
        case $said in *"'cuda"* | *" cuda"* | *"'cub/"* | *".cu:"*) needs_dialect CUDA ;; esac
        ;;
    esac
    ;;
*TRIARCH_BACKEND_IS_CUDA*)
    case $said in
    *" hip"*"/"*": No such file"* | *'identifier "hip'[A-Z]*) needs_dialect HIP ;;
    esac
    ;;
esac

case $said in
*"source-uses-openmp"* | *"hip-omp-target-directives"* | "has a target region")
    echo "Triarch: this device source has an OpenMP pragma that its compiler cannot heed." >&2
    echo "  Move it to a host source of $target, which target_sources() adds." >&2
    exit $status
    ;;
*"Undefined function"*"runtime errors"*) status=1 ;;
*"Unresolved extern function"* | *"lld: error: undefined"*"symbol"*) ;;
*"extern declaration of the entity"*"treated as a static definition"*) ;;
*"SYCL kernel cannot call an undefined function without SYCL_EXTERNAL"*) ;;
*) exit $status ;;
esac
echo "Triarch: device code here uses a function or variable that this file does not define." >&2
echo "  If another file does, give SEPARABLE to $target, and to any library that holds that file." >&2
exit $status
