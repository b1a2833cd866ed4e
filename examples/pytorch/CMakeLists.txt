# One operator for eager PyTorch and for torch.compile. From the repository's root:
#
#   ./dev exec cmake -S examples/pytorch -B build/example
#   ./dev exec cmake --build build/example
#   ./dev exec python examples/pytorch/run.py build/example/libcust_opapi.so
cmake_minimum_required(VERSION 3.25)
set(CMAKE_ASC_ARCHITECTURES dav-2201 CACHE STRING "dav-2201 or dav-3510")
find_package(ASC REQUIRED)
project(ScaledAdd LANGUAGES ASC CXX)
set(CMAKE_CXX_STANDARD 20)

execute_process(COMMAND python3 -c "import torch; print(torch.utils.cmake_prefix_path, end='')"
                OUTPUT_VARIABLE torch_prefix COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND python3 -c "import torch_npu; print(torch_npu.__path__[0], end='')"
                OUTPUT_VARIABLE torch_npu COMMAND_ERROR_IS_FATAL ANY)
find_package(Torch REQUIRED HINTS "${torch_prefix}")

add_library(cust_opapi SHARED kernel.asc torch_operator.cpp graph_operator.cpp)
target_include_directories(cust_opapi PRIVATE "${torch_npu}/include" "$ENV{ASCEND_HOME_PATH}/include")
target_link_directories(cust_opapi PRIVATE "${torch_npu}/lib" "$ENV{ASCEND_HOME_PATH}/lib64")
target_link_libraries(cust_opapi PRIVATE torch torch_npu ascendcl register)
