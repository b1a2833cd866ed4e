include("${CMAKE_CURRENT_LIST_DIR}/rules.cmake")
belay_language_rules(AICPU "-x aicpu")
