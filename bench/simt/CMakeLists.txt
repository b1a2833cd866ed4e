belay_add_kernel_module(simt_kernels 3510 kernels.cpp)
belay_add_python_benchmark(simt against_torch.py env "KERNELS='$<TARGET_FILE:simt_kernels>'")

belay_add_benchmark(simt_checks ARCH 3510)
belay_use_passes(simt_checks_bench)
