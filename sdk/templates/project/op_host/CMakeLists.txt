file(GLOB host_sources CONFIGURE_DEPENDS *.cpp)
npu_op_code_gen(SRC ${host_sources} PACKAGE ${package_name} OUT_DIR "${ASCEND_AUTOGEN_PATH}")

file(GLOB generated_sources "${ASCEND_AUTOGEN_PATH}/aclnn_*.cpp")
npu_op_library(cust_opapi ACLNN ${generated_sources})
npu_op_library(cust_op_proto GRAPH ${host_sources} "${ASCEND_AUTOGEN_PATH}/op_proto.cc")
npu_op_library(cust_optiling TILING ${host_sources})
npu_op_package_add(${package_name} LIBRARY cust_opapi cust_op_proto cust_optiling)
