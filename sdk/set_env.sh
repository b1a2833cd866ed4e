# Source this file, from bash or zsh, to build and run Ascend projects with Belay.

ASCEND_HOME_PATH=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]:-$0}")" >/dev/null && pwd)
export ASCEND_HOME_PATH
export ASCEND_TOOLKIT_HOME=$ASCEND_HOME_PATH
export ASCEND_INSTALL_PATH=$ASCEND_HOME_PATH
export ASCEND_AICPU_PATH=$ASCEND_HOME_PATH
export ASCEND_OPP_PATH=$ASCEND_HOME_PATH/opp

# belay_prepend VARIABLE FOLDER
belay_prepend() {
  set -- "$1" "$2" "$(printenv "$1" || true)"
  case $3 in
    "$2" | "$2":*) ;;
    *) export "$1=$2${3:+:$3}" ;;
  esac
}
belay_prepend PATH "$ASCEND_HOME_PATH/bin"
belay_prepend LD_LIBRARY_PATH "$ASCEND_HOME_PATH/lib64"
belay_prepend LIBRARY_PATH "$ASCEND_HOME_PATH/lib64"
belay_prepend CMAKE_PREFIX_PATH "$ASCEND_HOME_PATH/cmake"
belay_prepend PYTHONPATH "$ASCEND_HOME_PATH/python"
unset -f belay_prepend
