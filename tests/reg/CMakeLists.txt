belay_add_tests(reg ARCH 3510 SOURCES arithmetic_test.cpp memory_test.cpp rearrange_test.cpp)
# The tests pass vectors to inline functions.
target_compile_options(reg_tests PRIVATE -Wno-psabi)

belay_add_tests(reg_loops ARCH 3510 SOURCES loops_test.cpp)
belay_use_passes(reg_loops_tests)
# Sanitizers keep the compiler from moving loads, and add calls. Both would leave loops as they are.
target_compile_options(reg_loops_tests PRIVATE -O2 -march=native -Wno-psabi -fno-sanitize=all)
target_link_options(reg_loops_tests PRIVATE -Wl,--wrap=belay_locate_rounds)
