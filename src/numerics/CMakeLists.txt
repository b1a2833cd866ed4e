belay_add_layer()
target_link_libraries(belay PRIVATE hwy::hwy_contrib)
