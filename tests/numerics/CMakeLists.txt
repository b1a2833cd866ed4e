belay_add_tests(numerics)
