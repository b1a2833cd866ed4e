# Undoes set_env.sh.
if [ -n "${ASCEND_HOME_PATH:-}" ]; then
  for belay_variable in PATH LD_LIBRARY_PATH LIBRARY_PATH CMAKE_PREFIX_PATH PYTHONPATH; do
    export "$belay_variable=$(printenv $belay_variable | tr : '\n' | grep -vF "$ASCEND_HOME_PATH/" | paste -sd :)"
  done
fi
unset belay_variable ASCEND_HOME_PATH ASCEND_TOOLKIT_HOME ASCEND_INSTALL_PATH ASCEND_AICPU_PATH ASCEND_OPP_PATH
