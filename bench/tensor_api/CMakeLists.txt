belay_add_python_benchmark(tensor_api tensor_api_bench.py env BELAY_CHECK=0)
