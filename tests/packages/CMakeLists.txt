belay_add_pytest(packages)
