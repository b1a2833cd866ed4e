# find_package(tikicpulib): the sources of a target that links tikicpulib::CHIP are kernel code in CPU mode.
include("${CMAKE_CURRENT_LIST_DIR}/toolkit.cmake")
if(TARGET tikicpulib_stubreg)
  return()
endif()

# Kernel code needs bisheng, whichever C++ compiler the project has. So bisheng is put in front of every
# compile command, and takes over those that carry BELAY_TIKICPULIB.
get_property(launcher GLOBAL PROPERTY RULE_LAUNCH_COMPILE)
if(NOT launcher MATCHES "--belay-in-place-of")
  set_property(GLOBAL PROPERTY RULE_LAUNCH_COMPILE "\"${BELAY_TOOLKIT}/bin/bisheng\" --belay-in-place-of ${launcher}")
endif()

# SOC_VERSION gets a target even if it is unknown, so that bisheng can say which chips there are.
foreach(chip Ascend910B Ascend910B1 Ascend910B2 Ascend910B3 Ascend910B4 Ascend910_9362 Ascend910_9372
             Ascend910_9382 Ascend910_9391 Ascend950PR_9579 Ascend950PR_9589 Ascend950PR_9599 ${SOC_VERSION})
  string(TOLOWER "${chip}" lower_case)
  string(REGEX REPLACE "^A" "a" lower_initial "${chip}")
  foreach(name ${chip} ${lower_case} ${lower_initial})
    if(NOT TARGET tikicpulib::${name})
      add_library(tikicpulib::${name} INTERFACE IMPORTED GLOBAL)
      target_compile_definitions(tikicpulib::${name} INTERFACE
                                 ASCENDC_CPU_DEBUG=1 __CCE_KT_TEST__=1 BELAY_TIKICPULIB=${chip})
      target_link_directories(tikicpulib::${name} INTERFACE "${BELAY_TOOLKIT}/lib64")
      target_link_libraries(tikicpulib::${name} INTERFACE "${BELAY_TOOLKIT}/lib64/libbelay.so")
    endif()
  endforeach()
endforeach()

foreach(name tikicpulib_stubreg tikicpulib_cceprint tikicpulib_npuchk)
  add_library(${name} INTERFACE IMPORTED GLOBAL)
endforeach()
