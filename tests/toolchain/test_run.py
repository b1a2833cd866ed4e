"""`belay run`: the language's extensions, the cache, and bad input."""

import os
import time
from pathlib import Path

import pytest

STORE = """
#include "harness.h"
#include "value.h"
__global__ __vector__ void store(__gm__ int* out) { *out = VALUE; }
int main() { int* out = start(); store<<<1, 0, nullptr>>>(out); show(out); }
"""


def test_simt_example_runs_as_its_comment_says(project):
    example = Path(__file__).parents[2] / "examples/reverse.asc"
    words = project.run("belay", "run", "--soc", "ascend950", "-X--enable-simt", example)
    assert words[1:4] == ["16384", "of", "16384"]


def test_launches_are_ordinary_calls(project):
    project.write(
        {
            "include/kernels.h": r"""
            #define KERNEL __global__ [aicore]
            struct Tiling { int a; double b; };
            template <int kScale, class T>
              KERNEL void scale(T* out, T value = 3) { out[block_idx * 16] = kScale * value++; }
            KERNEL void pick(int* out, Tiling tiling) { *out = tiling.a + tiling.b; }
            KERNEL void pick(int* out, short value, void* unused) { *out = value; }
            template <class... Values>
              KERNEL void total(int* out, Values... values) { *out = (values + ...); }
            #define DEFINE(T) extern "C" __global__ void size_of_##T(int* out) { *out = sizeof(T); }
            DEFINE(double)
            inline void launch_from_header(int* out) { size_of_double<<<1, nullptr, nullptr>>>(out); }
        """,
            "main.asc": r"""
            #include "harness.h"
            #include <kernels.h>
            int nested(int* out) { total<<<1>>>(out + 16, 1, 2, 'a'); return 4; }
            int main(int, char** argv) {
              int* out = start();
              scale<SCALE><<<2, 0, nullptr>>>(out); show(out, 2);
              Tiling tiling{1, 2};
              pick<<<1>>>(out, tiling); tiling.a = 100; show(out);
              pick<<<1>>>(out, nested(out), NULL); show(out, 2);
              launch_from_header(out); show(out);
              std::printf("%s %s", argv[1], aclrtGetSocName());
            }
        """,
        }
    )
    words = project.run(
        "belay", "run", "-DSCALE=5", "-I", "include", "--soc", "ascend910b4", "main.asc", "--", "--mine"
    )
    assert words == ["15", "15", "3", "4", "100", "8", "--mine", "Ascend910B4"]


def test_each_core_runs_its_own_code_and_the_host_runs_once(project):
    project.write(
        {
            "main.asc": r"""
        #include "harness.h"
        __attribute__((noinline)) inline int kind() { return g_coreType == AscendC::AIC ? 100 : 200; }
        int started = std::printf("once ");
        template <class T> static __global__ __mix__(1, 2) void mixed(T* out, char cube, long vector) {
        #ifdef __DAV_CUBE__
          out[0] = kind() + cube;
        #else
          out[16 + 16 * get_subblockid()] = kind() + vector;
        #endif
        }
        __global__ __aicore__ void typed(int* out) {
        #ifdef UNDEFINED
          KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
        #else
          KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY);
        #endif
          *out = kind();
        }
        int main() { int* out = start(); mixed<<<1>>>(out, 1, 2); show(out, 3); typed<<<1>>>(out);
          show(out); }
    """
        }
    )
    assert project.run("belay", "run", "main.asc") == ["once", "101", "202", "202", "100"]


@pytest.mark.parametrize(("key", "cubes"), [(0, "0"), (1, "1")])
def test_an_undeclared_kernel_gets_the_cube_only_if_it_uses_it(project, key, cubes):
    project.write(
        {
            "main.asc": """
        #include "harness.h"
        #include "kernel_operator.h"
        using namespace AscendC;
        __global__ __aicore__ void kernel(int* out, bool multiply) {
          if ASCEND_IS_AIC {
            *out = 1;
            if (KEY == 1 && multiply)
              Mmad(LocalTensor<float>(), LocalTensor<half>(), LocalTensor<half>(), MmadParams());
          }
        }
        int main() { int* out = start(); kernel<<<1>>>(out, false); show(out); }
    """
        }
    )
    assert project.run("belay", "run", f"-DKEY={key}", "main.asc") == [cubes]


def test_local_arrays_lie_in_the_cores_own_memory(project):
    project.write(
        {
            "main.asc": r"""
        #include "harness.h"
        #include "kernel_operator.h"
        extern __ubuf__ int rest[];
        __aicore__ int count() { __ubuf__ int calls; return (char*)&calls - (char*)rest; }
        __global__ __vector__ void arrays(int* out) {
          __ubuf__ int a[8], b[2][4];
          const AscendC::LocalTensor<int> whole(AscendC::TPosition::VECCALC, 0, ASC_UB_SIZE / 8);
          a[7] = 1; b[1][3] = 20; rest[0] = 300;
          const auto offset = (char*)a - (char*)whole.GetPhyAddr();
          out[block_idx * 16] = a[7] + b[1][3] + rest[0] + sizeof b * 1000 * (count() == count()
            && offset >= 0 && offset < ASC_UB_SIZE);
        }
        int main() { int* out = start(); arrays<<<2, 64, nullptr>>>(out); show(out, 2); }
    """
        }
    )
    assert project.run("belay", "run", "main.asc") == ["32321", "32321"]


def test_files_as_editors_save_them_keep_their_lines(project):
    source = "// 加法 {\n" + STORE.replace("<<<1, ", "<<<1, // 核数\n") + "int broken = missing;\n"
    project.write(
        {"value.h": b"\xef\xbb\xbf#define VALUE 7\r\n", "加.asc": source.replace("\n", "\r\n").encode("gbk")}
    )
    assert "加.asc:8:14: error" in project.fail("belay", "run", "加.asc")
    project.write({"加.asc": b"\xef\xbb\xbf" + source.replace("missing", "0").encode()})
    assert project.run("belay", "run", "加.asc") == ["7"]


def test_the_cache_is_shared_notices_headers_and_is_bounded(project, tmp_path):
    cache = {"BELAY_CACHE": str(tmp_path / "cache")}
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache/mine").write_text("")
    project.write({"main.asc": STORE, "second/value.h": "#define VALUE 1"})
    command = ("belay", "run", "-Ifirst", "-Isecond", "main.asc")

    def programs():
        return list(tmp_path.glob("cache/*/*/main"))

    for process in [project.start(*command, **cache) for _ in range(4)]:
        assert process.communicate()[0] == "1 "
    assert len(programs()) == 1

    header = project.folder / "second/value.h"
    before = header.stat()
    header.write_text("#define VALUE 2")
    os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert project.run(*command, **cache) == ["2"]

    for program in programs():
        os.utime(program.parent, (0, time.time() - 3600))
    project.write({"first/value.h": "#define VALUE 3"})
    assert project.run(*command, BELAY_CACHE_MB="0", **cache) == ["3"]
    assert len(programs()) == 1

    assert project.run("belay", "cache", "--clear", **cache)[1] == "0"
    assert [file.name for file in (tmp_path / "cache").iterdir()] == ["mine"]


def test_a_command_gets_the_options_and_gives_its_status(project):
    script = 'echo "$BELAY_SOC" "$BELAY_CHECK" "$BELAY_THREADS" >&2; exit 3'
    options = ["--soc", "ascend950", "--no-check", "--threads", "5"]
    assert "ascend950 0 5" in project.fail("belay", "run", *options, "--", "sh", "-c", script, status=3)


def test_a_fatal_signal_is_named(project):
    assert "Segmentation fault" in project.fail("belay", "run", "--", "sh", "-c", "kill -SEGV $$", status=139)


def test_the_vendors_profiler_runs_a_program_with_the_trace_on(project):
    words = project.run("msprof", "--application=printenv BELAY_TRACE", "--output=a $(folder)")
    assert " ".join(words) == f"{project.folder}/a $(folder)/trace_%p.json"
    assert project.run("msopprof", "simulator", "--soc-version=Ascend910B3", "printenv", "BELAY_SOC") == [
        "Ascend910B3"
    ]
    assert "Usage" in project.fail("msprof", status=2)


def test_the_vendors_sanitizer_runs_a_program_with_checks_on(project):
    command = ["mssanitizer", "-t", "memcheck", "printenv", "--tool=racecheck", "--", "BELAY_CHECK"]
    assert project.run(*command, BELAY_CHECK="0") == ["1"]
    assert "Belay has no --leak-check" in project.fail("mssanitizer", "false", "--leak-check=yes")
    assert "Usage" in project.fail("mssanitizer", "--tool", status=2)


def test_a_kernel_has_scalar_builtins_without_the_c_library(project):
    body = "PRELOAD(2); *out = sqrt(16.0f) + AscendC::CeilAlign(uint64_t{17}, 16) +"
    source = '#include "lib/matmul_intf.h"' + STORE.replace("*out =", body)
    project.write({"main.asc": source, "value.h": "#define VALUE 0"})
    assert project.run("belay", "run", "main.asc") == ["36"]


def test_a_kernels_assert_survives_the_system_header(project):
    source = '#include <cassert>\n#include "kernel_operator.h"\n' + STORE.replace(
        "*out =", 'assert(!out, "no"); *out ='
    )
    project.write({"main.asc": source, "value.h": "#define VALUE 1"})
    assert "main.asc:6: error: [trap]" in project.fail("belay", "run", "main.asc", status=66)


def test_a_finding_names_the_users_line_and_not_the_toolkits(project):
    body = "AscendC::GlobalTensor<int> words; words.SetGlobalBuffer(out);\n words.SetValue(1000, 1); *out ="
    project.write(
        {
            "main.asc": '#include "kernel_operator.h"' + STORE.replace("*out =", body),
            "value.h": "#define VALUE 1",
        }
    )
    assert "main.asc:5: error: [out-of-bounds]" in project.fail("belay", "run", "main.asc", status=66)


def test_the_vendors_many_headers_are_there_by_name(project):
    names = [
        "kernel_operator_intf.h",
        "basic_api/kernel_vec_intf.h",
        "lib/math/erf.h",
        "lib/matrix/matmul/tiling.h",
    ]
    includes = "".join(f'#include "{name}"\n' for name in names)
    project.write(
        {
            "a.asc": includes + "AscendC::TPipe* pipe; TCubeTiling tiling;",
            "b.asc": '#include "lib/math/eft.h"',
        }
    )
    project.run("bisheng", "--npu-arch=dav-2201", "-fsyntax-only", "a.asc")
    assert "not found" in project.fail("bisheng", "--npu-arch=dav-2201", "-fsyntax-only", "b.asc")


def test_a_kernel_called_as_a_function_is_refused(project):
    project.write({"main.asc": STORE.replace("<<<1, 0, nullptr>>>", ""), "value.h": "#define VALUE 1"})
    assert "kernel store was called as a function" in project.fail("belay", "run", "main.asc")


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("belay run absent.asc", 1, "cannot read 'absent.asc': No such file"),
        ("belay run -- absent-program", 1, "cannot run 'absent-program'"),
        ("belay run --soc Ascend123 empty.asc", 1, "Ascend910B1"),
        ("belay run --threads 0 empty.asc", 1, "whole number"),
        ("belay run --fast empty.asc", 2, "--fast"),
        ("belay run --trace harness.h empty.asc", 1, "'harness.h' exists and is not JSON"),
        ("belay run --report harness.h -- 64", 1, "'harness.h' exists and is not JSON"),
        ("belay run --trace absent/t.json empty.asc", 1, "cannot write 'absent/t.json': No such file"),
        ("belay run -n 2 false", 1, "rank 1 failed: status 1"),
        ("belay walk", 2, "'walk' is not a command"),
        ("bisheng empty.asc", 1, "--npu-arch=dav-2201"),
        ("bisheng empty.asc --npu-arch=dav-2002", 1, "unsupported architecture 'dav-2002'"),
        ("bisheng empty.asc --npu-arch=dav-2201 --run-mode=gpu", 1, "npu, cpu or sim"),
        ("bisheng empty.asc --npu-arch=dav-2201 --enable-simt", 1, "dav-3510"),
        ("bisheng empty.asc --npu-arch=dav-2201 --no-such-flag", 1, "--no-such-flag"),
        ("bisheng empty.asc --npu-arch=dav-2201 -o", 1, "-o needs a value"),
        ("bisheng empty.asc --npu-arch=dav-2201 -o ./empty.asc", 1, "both an input and the output"),
    ],
)
def test_bad_input_is_named(project, command, status, message):
    project.write({"empty.asc": ""})
    assert message in project.fail(*command.split(), status=status)
    assert (project.folder / "empty.asc").exists()


def test_a_kernel_goes_on_after_a_division_by_zero(project):
    divisions = """
    __attribute__((noinline)) int seven(const volatile long* zeros, volatile int zero) {
      volatile long wide = 100000 / zeros[zero + 40];
      volatile unsigned char narrow = 9;
      narrow = narrow % static_cast<unsigned char>(zero);
      return 7 % zero;
    }
    constexpr long kZeros[41] = {};
    #define VALUE seven(kZeros, 0)
    """
    project.write({"main.asc": STORE, "value.h": divisions})
    assert project.run("belay", "run", "main.asc")[0] == "7"


def test_options_free_the_reserved_ub(project):
    project.write(
        {
            "main.asc": """
            #include "harness.h"
            #include "kernel_operator.h"
            __global__ __vector__ void reserve(__gm__ int* out) {
              AscendC::TPipe pipe;
              AscendC::TBuf<> all;
              pipe.InitBuffer(all, 256 * 1024);
              AscendC::Duplicate(all.Get<int>(), 7, 64 * 1024);
              *out = all.Get<int>().GetValue(64 * 1024 - 1) + ASC_UB_SIZE / 1024;
            }
            int main() { int* out = start(); reserve<<<1, 0, nullptr>>>(out); show(out); }
        """
        }
    )
    build = ["bisheng", "--npu-arch=dav-3510", "main.asc", "-omain", "--cce-disable-vf-stack-reserved-ubuf"]
    project.run(*build)
    assert "has 260096" in project.fail("./main", status=66)
    project.run(*build, "--cce-disable-asc-reserved-ubuf")
    assert project.run("./main") == ["263"]
