belay_add_benchmark(reg ARCH 3510)
