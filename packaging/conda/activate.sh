. "$CONDA_PREFIX/opt/belay/set_env.sh"
