# conda-forge's clang finds the static libstdc++ before the shared one. A second copy of the library in a process
# breaks streams and locales, so name the folder of the shared one that matches the headers.

cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH compiler_folder)
set(standard_library_folder "${compiler_folder}/../${CMAKE_SYSTEM_PROCESSOR}-conda-linux-gnu/lib")
if(EXISTS "${standard_library_folder}/libstdc++.so")
  # Dependencies were built against a newer release, which they find for themselves at run time.
  add_link_options("-L${standard_library_folder}" LINKER:--allow-shlib-undefined)
endif()
