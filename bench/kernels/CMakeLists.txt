belay_add_benchmark(kernels ARCH 2201)
