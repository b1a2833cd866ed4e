add_library(simt_kernels MODULE EXCLUDE_FROM_ALL kernels.cpp ../support/launch.cpp)
belay_compile_as_kernel(simt_kernels 3510 vector)
belay_use_passes(simt_kernels)
target_compile_options(simt_kernels PRIVATE -march=native -fno-math-errno)
target_include_directories(simt_kernels PRIVATE "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/bench")
target_link_libraries(simt_kernels PRIVATE belay fmt::fmt)
add_dependencies(benchmarks simt_kernels)

belay_add_python_benchmark(simt against_torch.py env "KERNELS='$<TARGET_FILE:simt_kernels>'")
