# The toolkit tree, laid out as CANN projects expect. In the build folder its headers and CMake files are
# links to the sources, so that an edit takes effect at once. Every other link is relative.

# One library answers to all these names.
set(BELAY_LIBRARY_ALIASES
    acl_mdl acl_op_compiler acl_op_executor acl_rt acl_rtc alog ascend_dump ascend_hal ascendalog
    ascendc_runtime ascendcl c_sec
    error_manager exe_graph ge_common ge_compiler ge_runner graph graph_base hccl hcomm metadef mmpa msprofiler
    nnopbase op_common opp_registry ops_base platform profapi register rt2_registry runtime slog tiling_api
    lowering ge_executor ge_runner_v2 ge_common_base gert unified_dlog)
# Projects name these by their full path.
set(BELAY_ARCHIVE_ALIASES ascendc_runtime rt2_registry tiling_api)

set(host_folder "${CMAKE_SYSTEM_PROCESSOR}-linux")
# LINK=TARGET, both from the toolkit's root.
set(BELAY_TOOLKIT_LINKS
    bin/ccec=bin/bisheng
    bin/msopprof=bin/msprof
    lib=lib64
    include/lib=include/adv_api
    include/ascendc/basic_api/interface=include/basic_api
    pkg_inc=include
    python/site-packages/bin/msopgen=bin/msopgen
    asc/include=include
    compiler/bin=bin
    compiler/include=include
    compiler/lib64=lib64
    compiler/ccec_compiler/bin=bin
    compiler/tikcpp/ascendc_kernel_cmake=cmake
    compiler/tikcpp/tikcfw=include
    runtime/include=include
    runtime/lib64=lib64
    acllib/include=include
    acllib/lib64=lib64
    tools/bisheng_compiler/bin=bin
    tools/ccec_compiler/bin=bin
    tools/opbuild/op_build=bin/op_build
    tools/tikcpp/ascendc_kernel_cmake=cmake
    tools/tikcpp/tikcfw=include
    tools/tikicpulib/lib/cmake=cmake
    tools/tikicpulib/lib/include=include
    toolkit/tools=tools
    opp/built-in/op_proto/inc=include
    ${host_folder}/bin=bin
    ${host_folder}/ccec_compiler/bin=bin
    ${host_folder}/devlib=lib64
    ${host_folder}/include=include
    ${host_folder}/lib64=lib64
    ${host_folder}/pkg_inc=include
    ${host_folder}/asc=asc
    ${host_folder}/ascendc/include/basic_api=include
    ${host_folder}/ascendc/include/highlevel_api=include
    ${host_folder}/tikcpp=tools/tikcpp)
foreach(name IN LISTS BELAY_LIBRARY_ALIASES)
  list(APPEND BELAY_TOOLKIT_LINKS lib64/lib${name}.so=lib64/libbelay.so)
endforeach()

function(belay_link_into_toolkit link target)
  cmake_path(GET link PARENT_PATH folder)
  file(MAKE_DIRECTORY "${BELAY_TOOLKIT_DIR}/${folder}")
  file(CREATE_LINK "${target}" "${BELAY_TOOLKIT_DIR}/${link}" SYMBOLIC)
endfunction()

# The same for a TARGET that is given from the toolkit's root.
function(belay_link_within_toolkit link target)
  cmake_path(GET link PARENT_PATH folder)
  file(RELATIVE_PATH target "/${folder}" "/${target}")
  belay_link_into_toolkit("${link}" "${target}")
endfunction()

function(belay_lay_out_toolkit)
  file(REMOVE_RECURSE "${BELAY_TOOLKIT_DIR}/include")
  foreach(root "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/sdk/include")
    file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${root}" "${root}/*")
    foreach(name IN LISTS headers)
      belay_link_into_toolkit("include/${name}" "${root}/${name}")
    endforeach()
  endforeach()
  include("${PROJECT_SOURCE_DIR}/sdk/header_aliases.cmake")
  belay_link_into_toolkit(cmake "${PROJECT_SOURCE_DIR}/sdk/cmake")
  belay_link_into_toolkit(share/templates "${PROJECT_SOURCE_DIR}/sdk/templates")
  belay_link_into_toolkit(python/belay_test "${PROJECT_SOURCE_DIR}/python/belay_test")
  configure_file("${PROJECT_SOURCE_DIR}/sdk/set_env.sh" "${BELAY_TOOLKIT_DIR}/set_env.sh" COPYONLY)
  file(CONFIGURE OUTPUT "${BELAY_TOOLKIT_DIR}/bin/setenv.bash" CONTENT [[source "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/../set_env.sh"
]] @ONLY)
  foreach(script msprof mssanitizer)
    configure_file("${PROJECT_SOURCE_DIR}/sdk/bin/${script}" "${BELAY_TOOLKIT_DIR}/bin/${script}" COPYONLY)
  endforeach()
  foreach(script atc msopgen)
    configure_file("${PROJECT_SOURCE_DIR}/python/${script}.py" "${BELAY_TOOLKIT_DIR}/bin/${script}" COPYONLY)
  endforeach()
  file(MAKE_DIRECTORY "${BELAY_TOOLKIT_DIR}/opp/vendors")

  file(REAL_PATH "${CMAKE_CXX_COMPILER}" clang)
  cmake_path(GET clang PARENT_PATH llvm)
  cmake_path(GET llvm PARENT_PATH llvm)
  belay_link_into_toolkit(llvm "${llvm}")

  foreach(pair IN LISTS BELAY_TOOLKIT_LINKS)
    string(REGEX MATCH "(.*)=(.*)" pair "${pair}")
    belay_link_within_toolkit("${CMAKE_MATCH_1}" "${CMAKE_MATCH_2}")
  endforeach()
  foreach(name IN LISTS BELAY_ARCHIVE_ALIASES)
    # A linker script in place of an archive.
    file(CONFIGURE OUTPUT "${BELAY_TOOLKIT_DIR}/lib64/lib${name}.a" CONTENT "INPUT(libbelay.so)\n")
  endforeach()
endfunction()
belay_lay_out_toolkit()

add_custom_target(toolkit ALL)
add_dependencies(toolkit belay)

# Puts an executable target into the toolkit's bin/.
function(belay_add_command target)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${BELAY_TOOLKIT_DIR}/bin")
  add_dependencies(toolkit ${target})
endfunction()

# Programs and libraries find each other, and their dependencies beside LLVM, wherever the tree is put.
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_BUILD_RPATH "$ORIGIN/../llvm/lib")
set_target_properties(belay PROPERTIES BUILD_RPATH "${CMAKE_BUILD_RPATH}")

if(CMAKE_INSTALL_PREFIX_INITIALIZED_TO_DEFAULT)
  set_property(CACHE CMAKE_INSTALL_PREFIX PROPERTY VALUE /opt/belay)
endif()
install(CODE "set(TOOLKIT [[${BELAY_TOOLKIT_DIR}]])")
install(SCRIPT "${CMAKE_CURRENT_LIST_DIR}/install.cmake")
