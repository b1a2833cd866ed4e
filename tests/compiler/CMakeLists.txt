belay_add_tests(compiler)
