cmake_minimum_required(VERSION 3.19)
project(opp LANGUAGES CXX)
find_package(ASC REQUIRED)

set(package_name ${vendor_name})
npu_op_package(${package_name} TYPE RUN CONFIG INSTALL_PATH "${CMAKE_BINARY_DIR}")
add_subdirectory(op_host)
add_subdirectory(op_kernel)

file(GLOB plugins CONFIGURE_DEPENDS framework/tf_plugin/*.cc)
if(plugins)
  npu_op_library(cust_tf_parsers TF_PLUGIN ${plugins})
  npu_op_package_add(${package_name} LIBRARY cust_tf_parsers)
endif()
