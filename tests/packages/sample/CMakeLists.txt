cmake_minimum_required(VERSION 3.16)
project(sample LANGUAGES CXX)
find_package(ASC REQUIRED)

set(KIND RUN CACHE STRING "RUN, SHARED or STATIC")
npu_op_package(sample TYPE ${KIND} CONFIG INSTALL_PATH "${CMAKE_BINARY_DIR}/installed")
npu_op_code_gen(SRC op_host/sample.cpp PACKAGE sample OUT_DIR "${ASCEND_AUTOGEN_PATH}")

file(GLOB generated "${ASCEND_AUTOGEN_PATH}/aclnn_*.cpp")
npu_op_library(api ACLNN ${generated})
npu_op_library(tiling TILING op_host/sample.cpp)
npu_op_kernel_options(kernels ScaledSum OPTIONS -DOFFSET=100)
npu_op_kernel_library(kernels SRC_BASE op_kernel TILING_LIBRARY tiling)
npu_op_package_add(sample LIBRARY api tiling kernels)
