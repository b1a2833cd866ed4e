belay_add_benchmark(graphs ARCH 3510)

add_library(aclnn_calls MODULE EXCLUDE_FROM_ALL calls.cpp)
target_link_libraries(aclnn_calls PRIVATE opapi)
add_dependencies(benchmarks aclnn_calls)

belay_add_script_benchmark(aclnn "PYTHONPATH=$root/bench/support CALLS='$<TARGET_FILE:aclnn_calls>' \\
  exec \"$root/dev\" exec python \"$here/against_torch.py\" \"$@\"")
