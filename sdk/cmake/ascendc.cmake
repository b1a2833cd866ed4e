# The legacy build: ascendc_library and its companions. Projects set SOC_VERSION and RUN_MODE first.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/toolkit.cmake")
include(GNUInstallDirs)

if(NOT SOC_VERSION)
  message(FATAL_ERROR "SOC_VERSION is not set. Name a chip, as in -DSOC_VERSION=Ascend910B1")
endif()
if(NOT ASCEND_CANN_PACKAGE_PATH)
  set(ASCEND_CANN_PACKAGE_PATH "${BELAY_TOOLKIT}" CACHE PATH "The toolkit's root" FORCE)
endif()
if(CMAKE_INSTALL_PREFIX_INITIALIZED_TO_DEFAULT)
  set(CMAKE_INSTALL_PREFIX "${CMAKE_SOURCE_DIR}/out" CACHE PATH "Where to install" FORCE)
endif()

add_library(host_intf_pub INTERFACE IMPORTED GLOBAL)
target_include_directories(host_intf_pub INTERFACE "${BELAY_TOOLKIT}/include")
target_link_directories(host_intf_pub INTERFACE "${BELAY_TOOLKIT}/lib64")
target_link_libraries(host_intf_pub INTERFACE "${BELAY_TOOLKIT}/lib64/libbelay.so")

# Adds commands that compile the sources with TARGET's kernel options and MODE, and lists the objects.
function(belay_compile_legacy_kernels objects_variable target mode)
  set(options "--npu-soc=${SOC_VERSION}" "${mode}")
  if(RUN_MODE)
    list(APPEND options "--run-mode=${RUN_MODE}")
  endif()
  if(CMAKE_BUILD_TYPE STREQUAL "Debug")
    list(APPEND options -g)
  endif()
  add_library(${target}_kernel_options INTERFACE)
  set(definitions "$<TARGET_PROPERTY:${target}_kernel_options,INTERFACE_COMPILE_DEFINITIONS>")
  set(folders "$<TARGET_PROPERTY:${target}_kernel_options,INTERFACE_INCLUDE_DIRECTORIES>")
  list(APPEND options "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},$<SEMICOLON>-D>>"
                      "$<$<BOOL:${folders}>:-I$<JOIN:${folders},$<SEMICOLON>-I>>"
                      "$<TARGET_PROPERTY:${target}_kernel_options,INTERFACE_COMPILE_OPTIONS>")

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_objects")
  set(objects "")
  set(sources ${ARGN})
  if(NOT sources)
    message(FATAL_ERROR "The kernel library ${target} has no sources")
  endif()
  list(REMOVE_DUPLICATES sources)
  foreach(source IN LISTS sources)
    get_filename_component(source "${source}" ABSOLUTE)
    get_filename_component(name "${source}" NAME)
    list(LENGTH objects index)
    set(object "${folder}/${index}_${name}.o")
    add_custom_command(
      OUTPUT "${object}"
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
      COMMAND "${BELAY_TOOLKIT}/bin/bisheng" "${options}" -MD -MF "${object}.d" -c -x asc "${source}" -o "${object}"
      DEPENDS "${source}"
      DEPFILE "${object}.d"
      COMMENT "Building kernels of ${name}"
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND objects "${object}")
  endforeach()
  set(${objects_variable} "${objects}" PARENT_SCOPE)
endfunction()

# ascendc_library(NAME [STATIC|SHARED] SOURCE...)
function(ascendc_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "STATIC;SHARED" "" "")
  set(type STATIC)
  if(arg_SHARED)
    set(type SHARED)
  endif()
  set(headers "${CMAKE_BINARY_DIR}/include/${target}")
  file(MAKE_DIRECTORY "${headers}")
  belay_compile_legacy_kernels(objects ${target} "--belay-launchers=${headers}" ${arg_UNPARSED_ARGUMENTS})

  add_library(${target} ${type} ${objects})
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX
                        ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib" LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib")
  target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${headers}>")
  target_link_libraries(${target} PUBLIC host_intf_pub)
  install(TARGETS ${target} LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}" ARCHIVE DESTINATION "${CMAKE_INSTALL_LIBDIR}")
  install(DIRECTORY "${headers}" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
endfunction()

# ascendc_fatbin_library(NAME SOURCE...): fatbin/NAME/NAME.o, for aclrtBinaryLoadFromFile.
function(ascendc_fatbin_library target)
  belay_compile_legacy_kernels(objects ${target} --belay-export-kernels ${ARGN})
  set(folder "${CMAKE_BINARY_DIR}/fatbin/${target}")
  add_custom_command(
    OUTPUT "${folder}/${target}.o"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND "${BELAY_TOOLKIT}/bin/bisheng" -shared -Wl,-Bsymbolic ${objects} -o "${folder}/${target}.o"
    DEPENDS ${objects}
    VERBATIM)
  add_custom_target(${target} ALL DEPENDS "${folder}/${target}.o")
  install(DIRECTORY "${folder}" DESTINATION fatbin)
endfunction()

# The options are kept on a target of their own, where CMake does its usual work on definitions, folders and
# generator expressions, and where they do not reach the host's code.
function(ascendc_compile_options target)
  belay_legacy_values(options ${ARGN})
  list(TRANSFORM options REPLACE "^SHELL:([^ ]*) " "\\1;")
  target_compile_options(${target}_kernel_options INTERFACE ${options})
endfunction()

function(ascendc_compile_definitions target)
  belay_legacy_values(definitions ${ARGN})
  list(TRANSFORM definitions REPLACE ":-D" ":")
  target_compile_definitions(${target}_kernel_options INTERFACE ${definitions})
endfunction()

function(ascendc_include_directories target)
  belay_legacy_values(folders ${ARGN})
  target_include_directories(${target}_kernel_options INTERFACE ${folders})
endfunction()

function(belay_legacy_values variable)
  list(REMOVE_ITEM ARGN PRIVATE PUBLIC INTERFACE -forward-options-to-host-compiler)
  set(${variable} "${ARGN}" PARENT_SCOPE)
endfunction()
