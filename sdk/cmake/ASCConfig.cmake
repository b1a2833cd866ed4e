# find_package(ASC): makes ASC a language that project() can enable, and adds the operator package commands.
include("${CMAKE_CURRENT_LIST_DIR}/toolkit.cmake")
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}/language")
if(NOT ASCEND_CANN_PACKAGE_PATH)
  set(ASCEND_CANN_PACKAGE_PATH "${BELAY_TOOLKIT}")
endif()

# Host code that the C++ compiler builds finds the toolkit too.
include_directories(SYSTEM "${BELAY_TOOLKIT}/include")
link_directories("${BELAY_TOOLKIT}/lib64")

# Projects apply this older command to ordinary targets too.
if(NOT COMMAND ascendc_compile_definitions)
  function(ascendc_compile_definitions target)
    target_compile_definitions(${target} ${ARGN})
  endfunction()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/packages.cmake" OPTIONAL)

# The vendor lists custom graph operators in a file for its frameworks. Belay asks the library itself.
function(add_npu_support_target)
endfunction()
