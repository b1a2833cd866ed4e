# The library compiles operators' kernels on first use. bisheng links the same objects and not the library,
# so that it starts quickly.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(belay_compiler OBJECT ${sources})
target_include_directories(belay_compiler PUBLIC "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(belay_compiler PUBLIC fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(belay_compiler PRIVATE -Os)
target_sources(belay PRIVATE $<TARGET_OBJECTS:belay_compiler>)
