belay_add_python_benchmark(cube cube_bench.py)
