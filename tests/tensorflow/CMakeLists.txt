add_test(NAME tensorflow COMMAND "${PROJECT_SOURCE_DIR}/dev" exec --tf python -m pytest -q -p no:cacheprovider
                                 "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(tensorflow PROPERTIES TIMEOUT 1200 ENVIRONMENT "BELAY_BUILD_DIR=${PROJECT_BINARY_DIR}")
