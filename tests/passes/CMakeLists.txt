belay_add_tests(passes ARCH 3510)
belay_use_passes(passes_tests)
# The sanitizers' calls would count as uses of every pointer.
target_compile_options(passes_tests PRIVATE -O2 -march=native -fno-sanitize=all)
