belay_add_tests(reg ARCH 3510)
# The tests pass vectors to inline functions.
target_compile_options(reg_tests PRIVATE -Wno-psabi)
