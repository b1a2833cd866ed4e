cmake_minimum_required(VERSION 3.25)
project(Belay VERSION 0.1.0 LANGUAGES CXX)

set(BELAY_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined or thread")
option(BELAY_NATIVE_SIMD "Compile SIMD loops for this CPU's best target alone: quicker to build, not portable" OFF)
option(BUILD_TESTING "Define the tests and benchmarks, which need GoogleTest" ON)

include(cmake/settings.cmake)
include(cmake/library.cmake)
include(cmake/toolkit.cmake)
include(cmake/testing.cmake)
include(cmake/benchmarks.cmake)

belay_add_subdirectories(src sdk ops)
if(BUILD_TESTING)
  belay_add_subdirectories(tests bench)
endif()
