belay_add_tests(collective)
belay_add_pytest(collective_processes)

belay_add_program(collective_nodes_tests graph_nodes.cpp)
target_link_libraries(collective_nodes_tests PRIVATE belay_test_support)
target_compile_options(collective_nodes_tests PRIVATE -O0)
add_dependencies(tests collective_nodes_tests)
add_test(NAME collective_nodes COMMAND belay_cli run -n 2 -- $<TARGET_FILE:collective_nodes_tests>)
