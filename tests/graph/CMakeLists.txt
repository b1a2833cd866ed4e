find_package(GTest REQUIRED)

belay_add_tests(graph)
target_link_libraries(graph_tests PRIVATE GTest::gmock)
