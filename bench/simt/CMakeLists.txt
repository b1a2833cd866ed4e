belay_add_benchmark(simt ARCH 3510)
