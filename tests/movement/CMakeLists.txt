belay_add_tests(movement_2201 ARCH 2201)
belay_add_tests(movement_3510 ARCH 3510 SOURCES copy_test.cpp reduce_test.cpp permute_test.cpp)
