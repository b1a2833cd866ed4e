# A plugin that clang loads when it compiles kernels. It uses the LLVM of the clang that loads it.
cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH compiler_folder)
find_path(LLVM_HEADERS llvm/Plugins/PassPlugin.h HINTS "${compiler_folder}/../include" REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(belay_passes MODULE ${sources})
set_target_properties(belay_passes PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${BELAY_TOOLKIT_DIR}/lib64"
                                              UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(belay_passes PRIVATE "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/src")
target_include_directories(belay_passes SYSTEM PRIVATE "${LLVM_HEADERS}")
# Its time is spent inside LLVM, whose headers are slow to read and to optimise.
target_compile_options(belay_passes PRIVATE -O0 -DNDEBUG -fvisibility-inlines-hidden -fno-sanitize=all)
target_link_options(belay_passes PRIVATE -fno-sanitize=all)
add_dependencies(toolkit belay_passes)
