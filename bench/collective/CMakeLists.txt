belay_add_script_benchmark(collective "source \"$root/tools/environments.sh\"
use_environment mpi
exec mpirun --allow-run-as-root --oversubscribe --mca pml ob1 --mca btl self,sm -n 2 \\
  python \"$here/against_mpi.py\" '${BELAY_TOOLKIT_DIR}/lib64/libhccl.so'")
