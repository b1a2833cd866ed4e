# The compiler is the toolkit's own, so there is nothing to probe.
if(NOT CMAKE_ASC_COMPILER)
  set(CMAKE_ASC_COMPILER "${BELAY_TOOLKIT}/bin/bisheng" CACHE FILEPATH "The Ascend C compiler")
endif()
if(NOT CMAKE_AR)
  find_program(CMAKE_AR NAMES ar llvm-ar PATHS "${BELAY_TOOLKIT}/llvm/bin")
endif()
if(NOT CMAKE_ASC_SOURCE_FILE_EXTENSIONS)
  set(CMAKE_ASC_SOURCE_FILE_EXTENSIONS asc)
endif()
set(CMAKE_ASC_COMPILER_ENV_VAR ASC)
configure_file("${CMAKE_CURRENT_LIST_DIR}/CMakeASCCompiler.cmake.in"
               "${CMAKE_PLATFORM_INFO_DIR}/CMakeASCCompiler.cmake" @ONLY)
