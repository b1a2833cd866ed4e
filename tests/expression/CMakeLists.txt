belay_add_tests(fusion ARCH 3510)
belay_add_pytest(expression)
