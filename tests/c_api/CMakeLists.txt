belay_add_tests(c_api_2201 ARCH 2201 SOURCES a2_test.cpp)
belay_add_tests(c_api_3510 ARCH 3510 SOURCES registers_test.cpp)
belay_add_tests(c_api_cube ARCH 3510 CORE cube SOURCES cube_test.cpp)
