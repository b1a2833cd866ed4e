add_test(NAME torch COMMAND "${PROJECT_SOURCE_DIR}/dev" exec python -m pytest -q -p no:cacheprovider
                            "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(torch PROPERTIES TIMEOUT 1200 ENVIRONMENT "BELAY_BUILD_DIR=${PROJECT_BINARY_DIR}")
