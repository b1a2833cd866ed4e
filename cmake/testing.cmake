# Test suites. They are built by the target `tests`, so that building the toolkit does not wait for them.

enable_testing()
add_custom_target(tests)

# Makes TARGET's sources kernel code for one architecture (2201 or 3510) and core (vector or cube).
function(belay_compile_as_kernel target arch core)
  if(core STREQUAL "cube")
    target_compile_definitions(${target} PRIVATE __NPU_ARCH__=${arch} __DAV_CUBE__)
  else()
    target_compile_definitions(${target} PRIVATE __NPU_ARCH__=${arch} __DAV_VEC__)
  endif()
  target_compile_options(${target} PRIVATE -gline-tables-only -Wno-c++11-narrowing)
endfunction()

# Compiles TARGET with the plugin, as bisheng does. Otherwise SIMT threads run on fibers, and addresses that are taken
# always make tiles be staged.
function(belay_use_passes target)
  set(plugin "${BELAY_TOOLKIT_DIR}/lib64/libbelay_passes.so")
  target_compile_options(${target} PRIVATE "-fpass-plugin=${plugin}")
  get_target_property(sources ${target} SOURCES)
  set_source_files_properties(${sources} PROPERTIES OBJECT_DEPENDS belay_passes)
  # ccache does not know that the object depends on it.
  set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER env "CCACHE_EXTRAFILES=${plugin}" ${CMAKE_CXX_COMPILER_LAUNCHER})
endfunction()

# A program that the default build leaves out, from the sources that match SOURCES or else `default_sources`.
function(belay_add_program target default_sources)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "ARCH;CORE" "SOURCES")
  if(NOT arg_SOURCES)
    set(arg_SOURCES ${default_sources})
  endif()
  file(GLOB sources CONFIGURE_DEPENDS ${arg_SOURCES})
  add_executable(${target} EXCLUDE_FROM_ALL ${sources})
  if(arg_ARCH)
    belay_compile_as_kernel(${target} ${arg_ARCH} "${arg_CORE}")
  endif()
endfunction()

# belay_add_tests(NAME [ARCH 2201|3510] [CORE vector|cube] [SOURCES glob...])
# One GoogleTest program, NAME_tests, from the calling folder's *_test.cpp. With ARCH they are kernel code.
function(belay_add_tests name)
  belay_add_program(${name}_tests *_test.cpp ${ARGN})
  target_link_libraries(${name}_tests PRIVATE belay_test_support)
  target_compile_options(${name}_tests PRIVATE -O0)
  add_dependencies(tests ${name}_tests)
  add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1)
  # The report of a kernel's crash is made in its signal handler, on purpose.
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 LABELS native ENVIRONMENT TSAN_OPTIONS=report_signal_unsafe=0)
endfunction()

# Runs the calling folder's pytest files with the toolkit active: for what users reach through commands.
function(belay_add_pytest name)
  add_test(NAME ${name}
           COMMAND bash -c [[source "$0/set_env.sh" && python -m pytest -q -p no:cacheprovider "$1"]]
                   "${BELAY_TOOLKIT_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES TIMEOUT 1200)
endfunction()
