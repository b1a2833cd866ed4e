belay_add_tests(collective)
belay_add_pytest(collective_processes)

# test_processes.py starts this one.
belay_add_program(collective_member_tests member.cpp)
target_link_libraries(collective_member_tests PRIVATE belay_test_support)
target_compile_options(collective_member_tests PRIVATE -O0)
add_dependencies(tests collective_member_tests)
