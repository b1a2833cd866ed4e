belay_add_script_benchmark(collective "source \"$root/tools/environments.sh\"
use_environment mpi
source '${BELAY_TOOLKIT_DIR}/set_env.sh'
PYTHONPATH=$root/bench/support exec mpirun --allow-run-as-root --oversubscribe --mca pml ob1 --mca btl self,sm -n 2 \\
  python \"$here/against_mpi.py\" \"$@\"")
