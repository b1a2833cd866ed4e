belay_add_tests(structured ARCH 3510)
