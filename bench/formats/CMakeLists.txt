belay_add_python_benchmark(formats formats_bench.py env BELAY_CHECK=0)
