belay_add_tests(runtime)
