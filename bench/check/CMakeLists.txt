belay_add_benchmark(check ARCH 2201)
