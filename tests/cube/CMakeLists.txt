belay_add_tests(cube_2201 ARCH 2201 CORE cube SOURCES instructions_test.cpp settings_test.cpp matmul_test.cpp conv3d_test.cpp)
belay_add_tests(cube_3510 ARCH 3510 CORE cube SOURCES instructions_test.cpp settings_test.cpp conv3d_test.cpp)
belay_add_tests(matrix SOURCES matrix_test.cpp tiler_test.cpp)
