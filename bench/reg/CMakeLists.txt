belay_add_benchmark(reg ARCH 3510)
belay_use_passes(reg_bench)
