belay_add_benchmark(vector ARCH 3510)

add_library(elementwise_kernels MODULE EXCLUDE_FROM_ALL elementwise_kernels.cpp)
belay_compile_as_kernel(elementwise_kernels 3510 vector)
target_link_libraries(elementwise_kernels PRIVATE belay_bench_support)
add_dependencies(benchmarks elementwise_kernels)
belay_add_python_benchmark(elementwise against_torch.py env "KERNELS=$<TARGET_FILE:elementwise_kernels>")
