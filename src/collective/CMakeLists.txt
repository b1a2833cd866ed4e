file(GLOB sources CONFIGURE_DEPENDS *.cpp)
target_sources(belay PRIVATE ${sources})

# UCX hooks the allocator and signals as it loads, so only jobs that span hosts load it.
find_package(ucx REQUIRED)
add_library(belay_network MODULE network/route.cpp network/ucx_transport.cpp)
target_include_directories(belay_network PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(belay_network PRIVATE belay fmt::fmt ucx::ucp ucx::ucs)
set_target_properties(belay_network PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${BELAY_TOOLKIT_DIR}/lib64")
add_dependencies(toolkit belay_network)
