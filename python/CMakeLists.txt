# The PyTorch binding. A project of its own, so that the toolkit builds without PyTorch. It is built for the
# PyTorch of the Python on PATH, and adds itself to the toolkit tree that BELAY_TOOLKIT_DIR names.
cmake_minimum_required(VERSION 3.25)
project(BelayTorch LANGUAGES CXX)

set(BELAY_TOOLKIT_DIR "${PROJECT_SOURCE_DIR}/../build/toolkit" CACHE PATH "The toolkit to build against")
cmake_path(GET PROJECT_SOURCE_DIR PARENT_PATH root)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
include("${root}/cmake/standard_library.cmake")

find_package(Python3 REQUIRED COMPONENTS Interpreter)
function(ask_torch variable expression)
  execute_process(COMMAND "${CMAKE_COMMAND}" -E env TORCH_DEVICE_BACKEND_AUTOLOAD=0 "${Python3_EXECUTABLE}" -c
                          "import torch, torch.utils.cpp_extension as extension; print(${expression}, end='')"
                  OUTPUT_VARIABLE answer COMMAND_ERROR_IS_FATAL ANY)
  set(${variable} "${answer}" PARENT_SCOPE)
endfunction()
ask_torch(torch_includes "';'.join([torch.__version__, extension.library_paths()[0], *extension.include_paths()])")
list(POP_FRONT torch_includes torch_version torch_libraries)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${torch_libraries}/../version.py")

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
add_library(torch_npu SHARED ${sources})
# PyTorch's headers take longer to compile than all of this code, so they are compiled once.
set_target_properties(torch_npu PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                      LIBRARY_OUTPUT_DIRECTORY "${BELAY_TOOLKIT_DIR}/lib64" BUILD_RPATH_USE_ORIGIN ON)
target_include_directories(torch_npu PRIVATE "${root}/include" "${root}/sdk/include" "${root}/src")
target_include_directories(torch_npu SYSTEM PRIVATE ${torch_includes})
target_compile_definitions(torch_npu PRIVATE FMT_HEADER_ONLY)
target_compile_options(torch_npu PRIVATE -O2 -Wall -Wextra -Wno-missing-field-initializers
                                         -fno-semantic-interposition -fvisibility-inlines-hidden)
target_link_options(torch_npu PRIVATE LINKER:-Bsymbolic-functions LINKER:-z,nodelete LINKER:--enable-new-dtags)
target_link_libraries(torch_npu PRIVATE "${BELAY_TOOLKIT_DIR}/lib64/libbelay.so" "${torch_libraries}/libc10.so"
                                        "${torch_libraries}/libtorch_cpu.so")
# Not for its own sake: pybind extensions count on reaching this one through torch_npu.
target_link_libraries(torch_npu PRIVATE -Wl,--no-as-needed "${torch_libraries}/libtorch_python.so")

set(site "${BELAY_TOOLKIT_DIR}/python")
function(link_into_site link target)
  cmake_path(GET link PARENT_PATH folder)
  file(MAKE_DIRECTORY "${site}/${folder}")
  file(CREATE_LINK "${target}" "${site}/${link}" SYMBOLIC)
endfunction()

# torch_npu is a real folder, because projects look for include/ and lib/ in it.
file(GLOB entries CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" torch_npu/* torchair torch_npu_autoload.py)
list(FILTER entries EXCLUDE REGEX __pycache__)
foreach(entry IN LISTS entries)
  link_into_site("${entry}" "${PROJECT_SOURCE_DIR}/${entry}")
endforeach()
link_into_site(torch_npu/lib/libtorch_npu.so ../../../lib64/libtorch_npu.so)
link_into_site(torch_npu/include/torch_npu ../../../include/torch_npu)
link_into_site(torch_npu/include/acl ../../../include/acl)
link_into_site(torch_npu/include/third_party/acl/inc ../../../../../include)
file(CONFIGURE OUTPUT "${site}/torch_npu/version.py" CONTENT "__version__ = \"${torch_version}\"\n")

# Lets `import torch` load the device by itself, and pip see that torch_npu is there.
file(CONFIGURE OUTPUT "${site}/torch_npu.dist-info/METADATA"
     CONTENT "Metadata-Version: 2.1\nName: torch_npu\nVersion: ${torch_version}\n")
file(CONFIGURE OUTPUT "${site}/torch_npu.dist-info/entry_points.txt"
     CONTENT "[torch.backends]\ntorch_npu = torch_npu_autoload:load\n")
