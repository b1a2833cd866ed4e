# libbelay.so holds every layer, so a process has one copy of Belay's state under whatever vendor library
# names it links.

add_library(belay SHARED)
set_target_properties(belay PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${BELAY_TOOLKIT_DIR}/lib64")
target_include_directories(belay PUBLIC "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/sdk/include")
target_include_directories(belay PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_compile_options(belay PRIVATE -fno-semantic-interposition -fvisibility-inlines-hidden)
target_link_libraries(belay PRIVATE Boost::context fmt::fmt hwy::hwy nlohmann_json::nlohmann_json
                                    Threads::Threads ${CMAKE_DL_LIBS})
# Worker threads outlive dlclose, so the library must stay mapped.
target_link_options(belay PRIVATE LINKER:-Bsymbolic-functions LINKER:-z,nodelete)
if(NOT BELAY_SANITIZE)
  target_link_options(belay PRIVATE LINKER:--no-undefined)
endif()

if(BELAY_NATIVE_SIMD)
  set(BELAY_SIMD_OPTIONS -march=native -DHWY_COMPILE_ONLY_STATIC)
else()
  # On x86 that leaves SSE2, AVX2 and AVX-512: the others add build time and little speed.
  set(BELAY_SIMD_OPTIONS
      "-DHWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2|HWY_ALL_SVE)")
endif()

# Compiles every source below the calling folder into the library. Files named *_simd.cpp hold Highway loops.
function(belay_add_layer)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  target_sources(belay PRIVATE ${sources})
  list(FILTER sources INCLUDE REGEX "_simd\\.cpp$")
  set_source_files_properties(${sources} TARGET_DIRECTORY belay PROPERTIES COMPILE_OPTIONS "${BELAY_SIMD_OPTIONS}")
endfunction()
