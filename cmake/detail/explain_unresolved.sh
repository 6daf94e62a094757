# usage: explain_unresolved.sh TARGET COMMAND...
#
# Compiles a source of a target that is not SEPARABLE. If its device code needs another file's, that
# is said, and is an error even where the compiler only warns and leaves the failure to run time.
target=$1
shift
{
    said=$("$@" 2>&1 >&3)
    status=$?
} 3>&1
[ -z "$said" ] || printf '%s\n' "$said" >&2

case $said in
*"Undefined function"*"runtime errors"*) status=1 ;;
*"Unresolved extern function"* | *"lld: error: undefined"*"symbol"*) ;;
*"extern declaration of the entity"*"treated as a static definition"*) ;;
*"SYCL kernel cannot call an undefined function without SYCL_EXTERNAL"*) ;;
*) exit $status ;;
esac
echo "Triarch: device code here uses a function or variable that this file does not define." >&2
echo "  If another file does, give SEPARABLE to $target, and to any library that holds that file." >&2
exit $status
