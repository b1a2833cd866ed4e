belay_add_kernel_module(std_kernels 3510 kernels.cpp)
belay_add_python_benchmark(std against_torch.py env "KERNELS='$<TARGET_FILE:std_kernels>'")
