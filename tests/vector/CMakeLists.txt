belay_add_tests(vector_2201 ARCH 2201 SOURCES api_test.cpp a2_test.cpp math_test.cpp repeats_test.cpp)
belay_add_tests(vector_3510 ARCH 3510 SOURCES api_test.cpp a5_test.cpp math_test.cpp repeats_test.cpp)
