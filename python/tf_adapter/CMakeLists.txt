# The TensorFlow op library. A project of its own, so that the toolkit builds without TensorFlow. It is built
# for the TensorFlow of the Python on PATH, and adds itself to the toolkit tree that BELAY_TOOLKIT_DIR names.
cmake_minimum_required(VERSION 3.25)
project(BelayTensorFlow LANGUAGES CXX)

cmake_path(SET root NORMALIZE "${PROJECT_SOURCE_DIR}/../..")
set(BELAY_TOOLKIT_DIR "${root}/build/toolkit" CACHE PATH "The toolkit to build against")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
include("${root}/cmake/standard_library.cmake")

find_package(Python3 REQUIRED COMPONENTS Interpreter)
execute_process(COMMAND "${Python3_EXECUTABLE}" -c
                        "import importlib.util as u, sys; print(sys.prefix, *u.find_spec('tensorflow').submodule_search_locations, sep=';', end='')"
                OUTPUT_VARIABLE folders COMMAND_ERROR_IS_FATAL ANY)
list(POP_FRONT folders prefix tensorflow)

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
add_library(tf_adapter MODULE ${sources})
# TensorFlow's headers take longer to compile than all of this code, so they are compiled once.
set_target_properties(tf_adapter PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                      LIBRARY_OUTPUT_DIRECTORY "${BELAY_TOOLKIT_DIR}/lib64" BUILD_RPATH_USE_ORIGIN ON)
target_include_directories(tf_adapter PRIVATE "${root}/include" "${root}/src" "${root}/sdk/include" "${root}/sdk/src")
target_include_directories(tf_adapter SYSTEM PRIVATE "${tensorflow}/include" "${prefix}/include")
target_compile_definitions(tf_adapter PRIVATE FMT_HEADER_ONLY NDEBUG EIGEN_MAX_ALIGN_BYTES=64)
# Before version 18 clang mangled templates as the GCC that builds TensorFlow does.
target_compile_options(tf_adapter PRIVATE -O1 -Wall -Wextra -Wno-missing-field-initializers -fclang-abi-compat=17)
target_link_libraries(tf_adapter PRIVATE "${BELAY_TOOLKIT_DIR}/lib64/libbelay.so" "${tensorflow}/libtensorflow_framework.so.2")

file(MAKE_DIRECTORY "${BELAY_TOOLKIT_DIR}/python")
foreach(package npu_bridge npu_device hccl)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${package}" "${BELAY_TOOLKIT_DIR}/python/${package}" SYMBOLIC)
endforeach()
