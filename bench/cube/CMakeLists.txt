belay_add_python_benchmark(cube cube_bench.py env [[BELAY_CHECK=${BELAY_CHECK:-0}]])
