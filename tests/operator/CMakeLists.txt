belay_add_tests(operator)
