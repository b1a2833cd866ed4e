find_package(GTest REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(belay_test_support STATIC EXCLUDE_FROM_ALL ${sources})
target_include_directories(belay_test_support PUBLIC "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(belay_test_support PUBLIC belay fmt::fmt hwy::hwy GTest::gtest_main)
