belay_add_benchmark(graph)
add_dependencies(graph_bench opapi)
belay_add_python_benchmark(packages packages.py)
