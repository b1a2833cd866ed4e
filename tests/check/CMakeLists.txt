belay_add_tests(check ARCH 2201 SOURCES *.cpp)
belay_add_pytest(check_commands)
