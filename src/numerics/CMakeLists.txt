belay_add_layer()
target_link_libraries(belay PRIVATE hwy::hwy_contrib)

# Dot-product instructions double the speed of bf16 and int8 products, so that one file gets their target too.
string(REPLACE "HWY_AVX3_ZEN4|" "" options "${BELAY_SIMD_OPTIONS}")
set_source_files_properties(matrix/panels_simd.cpp TARGET_DIRECTORY belay PROPERTIES COMPILE_OPTIONS "${options}")
