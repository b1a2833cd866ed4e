belay_add_layer()
