find_package(CLI11 REQUIRED)

add_executable(bisheng bisheng.cpp ../device/chip.cpp ../support/files.cpp ../support/process.cpp
                       ../support/settings.cpp ../support/toolkit_paths.cpp)
target_link_libraries(bisheng PRIVATE belay_compiler)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/bisheng\\.cpp$")
add_executable(belay_cli ${sources})
set_target_properties(belay_cli PROPERTIES OUTPUT_NAME belay)
target_include_directories(belay_cli PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(belay_cli PRIVATE belay CLI11::CLI11 fmt::fmt Threads::Threads)

foreach(command bisheng belay_cli)
  # They only read options, and CLI11 is slow to optimise.
  target_compile_options(${command} PRIVATE -O0)
  target_compile_definitions(${command} PRIVATE BELAY_VERSION="${PROJECT_VERSION}")
  belay_add_command(${command})
endforeach()
