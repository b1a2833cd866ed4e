belay_add_benchmark(kernels ARCH 2201)

add_custom_command(
  OUTPUT launch_bench.o
  COMMAND "${BELAY_TOOLKIT_DIR}/bin/bisheng" --npu-arch=dav-2201 -std=c++20 "-I${PROJECT_SOURCE_DIR}/src"
          "-I${PROJECT_SOURCE_DIR}/bench" -c "${CMAKE_CURRENT_SOURCE_DIR}/launch_bench.asc" -o launch_bench.o
  DEPENDS toolkit belay launch_bench.asc queue_add.h)
add_executable(launch_bench EXCLUDE_FROM_ALL launch_bench.o)
target_link_libraries(launch_bench PRIVATE belay_bench_support)
add_dependencies(benchmarks launch_bench)
belay_add_script_benchmark(launch "for check in 0 1; do BELAY_CHECK=$check '${CMAKE_CURRENT_BINARY_DIR}/launch_bench' \"$@\"; done")
