# Source this file to use the package that it lies in.
belay_vendor=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]:-$0}")/.." >/dev/null && pwd)
export ASCEND_CUSTOM_OPP_PATH=$belay_vendor${ASCEND_CUSTOM_OPP_PATH:+:$ASCEND_CUSTOM_OPP_PATH}
export LD_LIBRARY_PATH=$belay_vendor/op_api/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
unset belay_vendor
