belay_add_tests(simt ARCH 3510)
belay_use_passes(simt_tests)
set_source_files_properties(steps_test.cpp PROPERTIES COMPILE_OPTIONS "-O2;-march=native")
