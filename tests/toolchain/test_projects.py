"""The forms in which projects build kernels."""

import os

KIND = "__attribute__((noinline)) inline int kind() { return g_coreType == AscendC::AIC ? 100 : 200; }\n"


def kernel_with_launcher(name, attribute):
    return (
        KIND
        + f"""
        __global__ {attribute} void {name}_kernel(int* out) {{ out[16 * (g_coreType - 1)] = kind() + STEP; }}
        void {name}(int* out) {{ {name}_kernel<<<1, 0, nullptr>>>(out); }}
    """
    )


def test_the_asc_language_builds_libraries_and_follows_headers(project):
    project.write(
        {
            "CMakeLists.txt": """
            cmake_minimum_required(VERSION 3.16)
            find_package(ASC REQUIRED)
            project(demo LANGUAGES ASC CXX)
            add_library(single STATIC cube.asc vector.asc)
            add_library(both SHARED mixed.cpp)
            set_source_files_properties(mixed.cpp PROPERTIES LANGUAGE ASC)
            target_compile_definitions(single PRIVATE STEP=1)
            target_compile_options(single PRIVATE $<$<COMPILE_LANGUAGE:ASC>:-Wall -Wextra -Werror>)
            add_executable(demo main.cpp)
            target_link_libraries(demo PRIVATE single both tiling_api platform m)
        """,
            "cube.asc": kernel_with_launcher("cube", "__cube__"),
            "vector.asc": kernel_with_launcher("vector", "__vector__"),
            "mixed.cpp": '#include "step.h"\n' + kernel_with_launcher("mixed", "__mix__(1, 1)"),
            "step.h": "#define STEP 2",
            "main.cpp": r"""
            #include "harness.h"
            void cube(int*), vector(int*), mixed(int*);
            int main() {
              std::printf("%.9s ", aclrtGetSocName());
              int* out = start();
              cube(out); vector(out); show(out, 2);
              mixed(out); show(out, 2);
            }
        """,
        }
    )
    project.cmake("-DCMAKE_ASC_ARCHITECTURES=dav-3510")
    assert project.run("build/demo") == ["Ascend950", "101", "201", "102", "202"]
    project.write({"step.h": "#define STEP 3"})
    project.run("cmake", "--build", "build")
    assert project.run("build/demo")[-2:] == ["103", "203"]


def test_device_functions_and_variables_link_across_files(project):
    project.write(
        {
            "part.asc": "__gm__ int base = 5; __aicore__ int kind() { return base + 10 * g_coreType; }",
            "main.asc": """
            #include "harness.h"
            extern __gm__ int base;
            __aicore__ int kind();
            __global__ __mix__(1, 1) void both(int* out) { out[16 * (g_coreType - 1)] = kind() + base; }
            int main() { int* out = start(); both<<<1>>>(out); show(out, 2); }
        """,
            "options": "'--npu-soc=Ascend910B3' -mllvm -cce-aicore-stack-size=0x8000 --cce-res-usage",
        }
    )
    project.run("bisheng", "@options", "-dc", "part.asc", "main.asc")
    project.run("ccec", "-lib", "part.o", "-o", "libpart.a")
    project.run("bisheng", "main.o", "-L.", "-lpart", "-o", "demo")
    assert project.run("./demo") == ["20", "30"]


def test_the_legacy_form_generates_launchers_and_binaries(project):
    project.write(
        {
            "CMakeLists.txt": """
            cmake_minimum_required(VERSION 3.16)
            project(demo CXX)
            include($ENV{ASCEND_HOME_PATH}/compiler/tikcpp/ascendc_kernel_cmake/ascendc.cmake)
            ascendc_library(kernels STATIC kernels.cpp)
            ascendc_include_directories(kernels PRIVATE include)
            ascendc_compile_definitions(kernels PRIVATE $<$<BOOL:0>:UNUSED> -DHAVE_WORKSPACE HAVE_TILING)
            ascendc_compile_options(kernels PRIVATE --cce-auto-sync=off)
            ascendc_fatbin_library(binary binary.cpp)
            add_executable(demo main.cpp)
            target_compile_options(demo PRIVATE -std=c++11 -D_GLIBCXX_USE_CXX11_ABI=0)
            target_link_libraries(demo PRIVATE host_intf_pub kernels ascendalog -Wl,--whole-archive
                ${ASCEND_CANN_PACKAGE_PATH}/lib64/libtiling_api.a -Wl,--no-whole-archive)
        """,
            "include/tiling.h": "struct Tiling { int add; };",
            "kernels.cpp": """
            #include "kernel_operator.h"
            #include "tiling.h"
            #define DEFINE(T) namespace ops { extern "C" __global__ __aicore__ void fill_##T( \\
                __gm__ T* out, short value, GM_ADDR workspace, Tiling tiling) { \\
              *out = value + tiling.add + (workspace ? workspace - GetSysWorkSpacePtr() : 0); } }
            DEFINE(int)
            void fill(void* out) { Tiling tiling{1};
              if (ops::fill_int<<<1, nullptr, nullptr>>>(out, 2, out, &tiling) != 0) __builtin_trap(); }
        """,
            "binary.cpp": 'extern "C" __global__ __aicore__ void nine(GM_ADDR out) { *out = 9; }',
            "main.cpp": r"""
            #include "harness.h"
            #include "aclrtlaunch_fill_int.h"
            #include "include/tiling.h"
            void fill(void*);
            int main() {
              int* out = start();
              Tiling tiling{30};
              std::printf("%s %u ", aclrtGetSocName(), ACLRT_LAUNCH_KERNEL(fill_int)(1, nullptr, out, 4,
                nullptr, &tiling));
              show(out);
              aclrtBinHandle binary;
              aclrtFuncHandle function;
              aclrtBinaryLoadFromFile("build/fatbin/binary/binary.o", nullptr, &binary);
              aclrtBinaryGetFunction(binary, "nine", &function);
              aclrtLaunchKernel(function, 1, &out, sizeof out, nullptr);
              show(out);
              fill(out); show(out);
            }
        """,
        }
    )
    assert "SOC_VERSION is not set" in project.fail("cmake", "-B", "build")
    project.cmake("-DSOC_VERSION=Ascend910B3")
    assert project.run("build/demo") == ["Ascend910B3", "0", "34", "9", str((16 << 20) + 3)]


def test_cpu_debug_mode_through_a_linked_toolkit(project, tmp_path):
    (tmp_path / "cann").symlink_to(os.environ["ASCEND_HOME_PATH"])
    project.write(
        {
            "CMakeLists.txt": """
            cmake_minimum_required(VERSION 3.16)
            project(demo CXX)
            set(CMAKE_PREFIX_PATH ${ROOT}/tools/tikicpulib/lib/cmake)
            find_package(tikicpulib REQUIRED)
            add_library(kernels SHARED kernel.cpp)
            target_link_libraries(kernels PUBLIC tikicpulib::Ascend910B1)
            target_compile_options(kernels PRIVATE -Wall -Werror)
            add_library(host STATIC host.cpp)
            add_executable(demo main.cpp)
            target_link_libraries(demo PRIVATE kernels host ascendcl)
        """,
            "kernel.cpp": """
            #include "kernel_operator.h"
            constexpr int kUnused = 0;
            using complex64 = uint64_t;
            extern "C" __global__ __aicore__ void fill(GM_ADDR out) {
              __ubuf__ int* value = (__ubuf__ int*)64;
              *value = TILING_KEY_VAR + AscendC::GetBlockIdx();
              memcpy(out + 64 * AscendC::GetBlockIdx(), value, sizeof(int));
            }
        """,
            "host.cpp": "#ifdef __NPU_ARCH__\n#error taken for kernel code\n#endif\n",
            "main.cpp": r"""
            #include "tikicpulib.h"
            extern "C" __global__ __aicore__ void fill(GM_ADDR out);
            int main() {
              int* out = (int*)AscendC::GmAlloc(128);
              AscendC::SetKernelMode(KernelMode::AIV_MODE);
              ICPU_SET_TILING_KEY(40);
              ICPU_RUN_KF(fill, 2, (uint8_t*)out);
              std::printf("%d %d %d", out[0], out[16], ASCENDC_CPU_DEBUG);
              AscendC::GmFree(out);
            }
        """,
        }
    )
    project.cmake(f"-DROOT={tmp_path / 'cann'}", CMAKE_PREFIX_PATH="")
    assert project.run("build/demo") == ["40", "41", "1"]


def test_ai_cpu_kernels_run_in_stream_order_on_a_copy_of_their_arguments(project):
    project.write(
        {
            "CMakeLists.txt": """
            cmake_minimum_required(VERSION 3.16)
            find_package(ASC REQUIRED)
            find_package(AICPU REQUIRED)
            project(demo LANGUAGES ASC AICPU CXX)
            add_executable(demo main.asc steps.aicpu)
        """,
            "job.h": "struct Job { int* out; int amount; };",
            "steps.aicpu": """
            #include "aicpu_api.h"
            #include "job.h"
            __global__ __aicpu__ uint32_t add(Job job) {
              assert(job.amount > 0);
              *job.out += job.amount;
            }
            template <int kTimes>
            __global__ __aicpu__ uint32_t say(void* job) {
              AscendC::printf("%d ", (int64_t{kTimes} << 32) + *static_cast<Job*>(job)->out);
              return 0;
            }
            template __global__ __aicpu__ uint32_t say<2>(void*);
        """,
            "main.asc": """
            #include "harness.h"
            #include "job.h"
            extern __global__ __aicpu__ uint32_t add(Job);
            template <int kTimes> extern __global__ __aicpu__ uint32_t say(void*);
            template extern __global__ __aicpu__ uint32_t say<2>(void*);
            __global__ __vector__ void triple(int* out) { *out *= 3; }
            int main() {
              Job job{start(), 5};
              add<<<1, nullptr, nullptr>>>(job);
              triple<<<1, 0, nullptr>>>(job.out);
              say<2><<<1, 0, nullptr>>>(&job, sizeof job);
              job.amount = 0;
              add<<<1>>>(job);
              std::printf("%d", aclrtSynchronizeStream(nullptr));
            }
        """,
        }
    )
    project.cmake("-DCMAKE_ASC_ARCHITECTURES=dav-2201")
    words = project.run("build/demo")
    assert words[:3] + words[-1:] == [str((2 << 32) + 15), "[ASSERT]`", "job.amount", "507018"]
