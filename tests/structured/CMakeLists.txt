belay_add_tests(structured ARCH 3510 SOURCES arrange_test.cpp statistics_test.cpp)
belay_add_tests(structured_a2 ARCH 2201 SOURCES a2_test.cpp)
