include("${CMAKE_CURRENT_LIST_DIR}/determine.cmake")
belay_determine_compiler(AICPU 34)
