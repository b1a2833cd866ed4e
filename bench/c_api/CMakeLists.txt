foreach(arch 2201 3510)
  belay_add_kernel_module(c_api_${arch} ${arch} kernels.cpp)
endforeach()
belay_add_python_benchmark(c_api against_torch.py env "KERNELS_2201='$<TARGET_FILE:c_api_2201>'"
                           "KERNELS_3510='$<TARGET_FILE:c_api_3510>'")
