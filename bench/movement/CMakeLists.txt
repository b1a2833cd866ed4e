add_library(movement_kernels MODULE EXCLUDE_FROM_ALL kernels.cpp ../support/launch.cpp)
belay_compile_as_kernel(movement_kernels 3510 vector)
target_include_directories(movement_kernels PRIVATE "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/bench")
target_link_libraries(movement_kernels PRIVATE belay fmt::fmt)
add_dependencies(benchmarks movement_kernels)

belay_add_script_benchmark(movement "PYTHONPATH=$root/bench/support KERNELS='$<TARGET_FILE:movement_kernels>' \\
  exec \"$root/dev\" exec python \"$here/against_torch.py\" \"$@\"")
