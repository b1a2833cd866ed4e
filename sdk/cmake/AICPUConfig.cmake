# find_package(AICPU): makes AICPU a language that project() can enable.
include("${CMAKE_CURRENT_LIST_DIR}/toolkit.cmake")
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}/language")
