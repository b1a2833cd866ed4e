belay_add_tests(simt ARCH 3510)
belay_use_passes(simt_tests)
set_source_files_properties(outline_test.cpp own_loops_test.cpp steps_test.cpp PROPERTIES COMPILE_OPTIONS "-O2;-march=native")
# The calls that this sanitizer adds would keep every function on fibers.
target_compile_options(simt_tests PRIVATE -fno-sanitize=undefined)
