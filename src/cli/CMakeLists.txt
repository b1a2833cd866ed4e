find_package(CLI11 REQUIRED)

add_executable(bisheng bisheng.cpp ../device/chip.cpp ../support/files.cpp ../support/process.cpp
                       ../support/settings.cpp ../support/toolkit_paths.cpp)
target_link_libraries(bisheng PRIVATE belay_compiler)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(bisheng|op_build)\\.cpp$")
add_executable(belay_cli ${sources})
set_target_properties(belay_cli PROPERTIES OUTPUT_NAME belay)
target_link_libraries(belay_cli PRIVATE belay CLI11::CLI11 fmt::fmt Threads::Threads)

add_executable(op_build op_build.cpp)
target_link_libraries(op_build PRIVATE belay fmt::fmt)

foreach(command bisheng belay_cli op_build)
  target_include_directories(${command} PRIVATE "${PROJECT_SOURCE_DIR}/src")
  # They only read options, and CLI11 is slow to optimise.
  target_compile_options(${command} PRIVATE -O0)
  target_compile_definitions(${command} PRIVATE BELAY_VERSION="${PROJECT_VERSION}")
  belay_add_command(${command})
endforeach()
