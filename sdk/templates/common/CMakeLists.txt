# Builds the package's installer: cmake -B build && cmake --build build --target binary package
# `belay build` and `belay test` do not need this file.
cmake_minimum_required(VERSION 3.16)
project(my_operator LANGUAGES CXX)
set(ASCEND_COMPUTE_UNIT ascend910b ascend910_93 ascend950 CACHE STRING "The chips to build for")
find_package(ASC REQUIRED)

npu_op_package(my_operator TYPE RUN CONFIG INSTALL_PATH "${CMAKE_BINARY_DIR}")
file(GLOB host_sources op_host/*.cpp)
npu_op_code_gen(SRC ${host_sources} PACKAGE my_operator OUT_DIR "${ASCEND_AUTOGEN_PATH}")

file(GLOB generated_sources "${ASCEND_AUTOGEN_PATH}/aclnn_*.cpp")
npu_op_library(cust_opapi ACLNN ${generated_sources})
npu_op_library(cust_optiling TILING ${host_sources})
npu_op_kernel_library(ascendc_kernels SRC_BASE op_kernel TILING_LIBRARY cust_optiling)
npu_op_package_add(my_operator LIBRARY cust_opapi cust_optiling ascendc_kernels)
