belay_add_benchmark(pointers ARCH 2201)
belay_use_passes(pointers_bench)
