belay_add_tests(trace ARCH 2201)
belay_add_pytest(trace_commands)
