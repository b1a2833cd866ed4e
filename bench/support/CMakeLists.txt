file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(belay_bench_support STATIC EXCLUDE_FROM_ALL ${sources})
target_include_directories(belay_bench_support PUBLIC "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/bench")
target_link_libraries(belay_bench_support PUBLIC belay fmt::fmt hwy::hwy)
