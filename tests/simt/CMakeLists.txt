belay_add_tests(simt ARCH 3510)
