# Compiler settings and dependencies that every part of Belay shares.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")

# The card fuses a multiply and an add only where an instruction says so. Device memory has no type.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off -fno-strict-aliasing)
add_link_options(-fuse-ld=lld LINKER:--as-needed)
include("${CMAKE_CURRENT_LIST_DIR}/standard_library.cmake")
if(BELAY_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1")
  add_compile_options(-fsanitize=${BELAY_SANITIZE} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${BELAY_SANITIZE})
endif()

# A later package would choose this too, and the changed flags would make the second configuration rebuild all.
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Boost REQUIRED CONFIG COMPONENTS context)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

set(BELAY_TOOLKIT_DIR "${PROJECT_BINARY_DIR}/toolkit")

# Adds each given folder that has a CMakeLists.txt, then each such folder directly inside it.
macro(belay_add_subdirectories)
  foreach(parent ${ARGN})
    file(GLOB own CONFIGURE_DEPENDS "${parent}/CMakeLists.txt")
    file(GLOB children CONFIGURE_DEPENDS "${parent}/*/CMakeLists.txt")
    foreach(list_file IN LISTS own children)
      cmake_path(GET list_file PARENT_PATH folder)
      add_subdirectory("${folder}")
    endforeach()
  endforeach()
endmacro()
