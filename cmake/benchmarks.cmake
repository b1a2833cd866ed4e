# Benchmarks. Each becomes a program in the build's benchmarks folder, which `./dev bench` runs one by one.

add_custom_target(benchmarks)
set(BELAY_BENCHMARK_DIR "${PROJECT_BINARY_DIR}/benchmarks")

# belay_add_benchmark(NAME [ARCH 2201|3510] [CORE vector|cube] [SOURCES glob...])
# The target NAME_bench, from the calling folder's *_bench.cpp. With ARCH they are kernel code.
function(belay_add_benchmark name)
  belay_add_program(${name}_bench *_bench.cpp ${ARGN})
  target_link_libraries(${name}_bench PRIVATE belay_bench_support)
  # As the driver compiles users' kernels; the baselines get the same.
  target_compile_options(${name}_bench PRIVATE -march=native)
  set_target_properties(${name}_bench PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY "${BELAY_BENCHMARK_DIR}")
  add_dependencies(benchmarks ${name}_bench)
endfunction()

# A benchmark that is a few lines of bash. They may use $root, the repository, and $here, the calling folder.
function(belay_add_script_benchmark name lines)
  file(GENERATE OUTPUT "${BELAY_BENCHMARK_DIR}/${name}"
       CONTENT "#!/usr/bin/env bash\nroot='${PROJECT_SOURCE_DIR}' here='${CMAKE_CURRENT_SOURCE_DIR}'\n${lines}\n"
       FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endfunction()

# A Python script in the calling folder, run with the toolkit and PyTorch active. It may import `compare`.
# Further arguments go between `./dev exec` and `python`.
function(belay_add_python_benchmark name script)
  list(JOIN ARGN " " prefix)
  belay_add_script_benchmark(
    ${name} "PYTHONPATH=$root/bench/support exec \"$root/dev\" exec ${prefix} python \"$here/${script}\" \"$@\"")
endfunction()

# Vector kernels for a Python script to load, compiled as bisheng would.
function(belay_add_kernel_module name arch source)
  add_library(${name} MODULE EXCLUDE_FROM_ALL ${source})
  belay_compile_as_kernel(${name} ${arch} vector)
  belay_use_passes(${name})
  target_compile_options(${name} PRIVATE -march=native -fno-math-errno)
  target_link_libraries(${name} PRIVATE belay_bench_support)
  add_dependencies(benchmarks ${name})
endfunction()
