# The built-in operators, in lib64/libopapi.so. Each folder here is an ordinary package with op_host/ and
# op_kernel/. One that has op_api/ brings its own aclnn functions; the others get generated ones.

include("${PROJECT_SOURCE_DIR}/sdk/cmake/packages/kernels.cmake")
set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")

file(GLOB_RECURSE host_sources CONFIGURE_DEPENDS */op_host/*.cpp)
add_library(operator_hosts OBJECT ${host_sources})
target_include_directories(operator_hosts PUBLIC "${PROJECT_SOURCE_DIR}/sdk/include/op_common")
target_link_libraries(operator_hosts PUBLIC belay)
add_library(operator_definitions MODULE)
target_link_libraries(operator_definitions PRIVATE operator_hosts)

set(api_sources "")
set(generated_headers "")
file(GLOB host_folders CONFIGURE_DEPENDS */op_host)
foreach(host_folder IN LISTS host_folders)
  cmake_path(GET host_folder PARENT_PATH folder)
  cmake_path(GET folder FILENAME name)
  npu_op_kernel_sources(operator_kernels KERNEL_DIR "${name}/op_kernel")
  file(GLOB own_api CONFIGURE_DEPENDS "${folder}/op_api/*.cpp")
  if(own_api)
    list(APPEND api_sources ${own_api})
  else()
    list(APPEND api_sources "${generated}/aclnn_${name}.cpp")
    list(APPEND generated_headers "${generated}/aclnn_${name}.h")
  endif()
endforeach()
npu_op_kernel_library(operator_kernels SRC_BASE .)
belay_bundle_kernels(operator_kernels belay_cli bundle)

set(generated_sources ${api_sources})
list(FILTER generated_sources INCLUDE REGEX "/generated/")
add_custom_command(
  OUTPUT ${generated_sources} ${generated_headers} "${generated}/op_proto.h"
  COMMAND op_build "$<TARGET_FILE:operator_definitions>" "${generated}"
  DEPENDS op_build operator_definitions VERBATIM)

add_library(opapi SHARED ${api_sources} "${bundle}")
set_target_properties(opapi PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${BELAY_TOOLKIT_DIR}/lib64")
target_link_libraries(opapi PUBLIC belay PRIVATE operator_hosts)
target_link_options(opapi PRIVATE LINKER:-Bsymbolic LINKER:-z,nodelete)
add_dependencies(opapi operator_kernels)
add_dependencies(toolkit opapi)
foreach(alias opapi_math opapi_nn)
  belay_link_into_toolkit(lib64/lib${alias}.so libopapi.so)
endforeach()
