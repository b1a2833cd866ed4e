belay_add_tests(device ARCH 3510)
