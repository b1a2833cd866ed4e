belay_add_pytest(verify)
