belay_add_pytest(toolchain)
