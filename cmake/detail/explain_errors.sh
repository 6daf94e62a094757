# usage: explain_errors.sh TARGET COMMAND...
#
# Compiles a source of a target that is not SEPARABLE, and adds the fix to errors that lack one. Device
# code that needs another file's is an error even where the compiler leaves the failure to run time.
target=$1
shift
{
    said=$("$@" 2>&1 >&3)
    status=$?
} 3>&1
[ -z "$said" ] || printf '%s\n' "$said" >&2

# GCC would copy nvcc's assembly into the code that it offloads, and the link would fail.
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
