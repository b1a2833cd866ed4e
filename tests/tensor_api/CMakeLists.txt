belay_add_tests(tensor_api ARCH 3510 CORE cube)
