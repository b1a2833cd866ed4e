belay_add_tests(names_a2 ARCH 2201 SOURCES a2_test.cpp)
belay_add_tests(names_950 ARCH 3510 SOURCES a5_test.cpp)
