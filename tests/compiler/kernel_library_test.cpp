#include "compiler/kernel_library.h"

#include <gtest/gtest.h>

#include "acl/acl.h"
#include "acl/acl_rt_compile.h"
#include "belay/runtime/launch.h"
#include "support/error.h"

namespace belay {
namespace {

constexpr int kWordsPerCore = 16;

class CompiledKernel : public ::testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
    ASSERT_EQ(aclrtMalloc(reinterpret_cast<void**>(&out_), kBytes, ACL_MEM_MALLOC_HUGE_FIRST), ACL_SUCCESS);
    ASSERT_EQ(aclrtMemset(out_, kBytes, 0, kBytes), ACL_SUCCESS);
  }
  void TearDown() override { aclrtFree(out_); }

  int result(int core = 0) {
    int value = -1;
    EXPECT_EQ(aclrtSynchronizeStream(nullptr), ACL_SUCCESS);
    aclrtMemcpy(&value, sizeof value, out_ + core * kWordsPerCore, sizeof value, ACL_MEMCPY_DEVICE_TO_HOST);
    return value;
  }

  static constexpr size_t kBytes = 4 * kWordsPerCore * sizeof(int);
  int* out_ = nullptr;
};

TEST_F(CompiledKernel, ATilingKeyChoosesItsCores) {
  KernelRequest request{.entry = "k<7>", .options = {"--npu-arch=dav-2201"}, .prelude = R"(
    template <int kValue> __global__ __aicore__ void k(__gm__ int* out) {
      KERNEL_TASK_TYPE(2, KERNEL_TYPE_MIX_AIC_1_1);
      KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
      out[g_coreType * 16] = kValue;
    })"};
  for (const int key : {1, 2}) {
    request.tiling_key = key;
    const Kernel kernel = load_kernel(compile_kernel(request));
    EXPECT_STREQ(kernel.name, "k");
    EXPECT_EQ(kernel.vectors_per_block, 1);
    ASSERT_EQ(launch_kernel(kernel, {1}, nullptr, &out_, sizeof out_), ACL_SUCCESS);
    EXPECT_EQ(result(1), key == 2 ? 7 : 0);
    EXPECT_EQ(result(2), 7);
  }
  request.entry = "absent";
  EXPECT_THROW(check_kernel(request), Error);
}

TEST_F(CompiledKernel, MayHaveTheNameOfACLibraryFunctionAndStillCallIt) {
  const KernelRequest request{.entry = "exp", .options = {"--npu-arch=dav-2201"}, .prelude = R"(
    #include <cmath>
    extern "C" __global__ __vector__ void exp(int* out);
    extern "C" __global__ __vector__ void exp(int* out) { *out = exp(*out + 3.0); }
    void launch(int* out) { exp<<<1, nullptr, nullptr>>>(out); })"};
  const Kernel kernel = load_kernel(compile_kernel(request));
  ASSERT_EQ(launch_kernel(kernel, {1}, nullptr, &out_, sizeof out_), ACL_SUCCESS);
  EXPECT_EQ(result(), 20);
}

TEST_F(CompiledKernel, RunTimeCompilationGivesABinaryForEveryFormOfLaunch) {
  const char* source = R"(#include "detail/sum.h"
    namespace n { template <class T> __global__ __vector__ void sum(int* out, char a, T b, int* c) { *out = SUM(a, b, *c); } }
    extern "C" __global__ __vector__ void plain() {})";
  const char* header = "#define SUM(a, b, c) (a + b + c)";
  const char* header_name = "detail/sum.h";
  aclrtcProg program;
  ASSERT_EQ(aclrtcCreateProg(&program, source, "sum", 1, &header, &header_name), ACL_SUCCESS);
  ASSERT_EQ(aclrtcAddNameExpr(program, "n::sum<double>"), ACL_SUCCESS);
  const char* name = nullptr;
  EXPECT_EQ(aclrtcGetLoweredName(program, "n::sum<double>", &name),
            ACL_ERROR_RTC_NO_LOWERED_NAMES_BEFORE_COMPILATION);
  ASSERT_EQ(aclrtcCompileProg(program, 0, nullptr), ACL_SUCCESS);
  ASSERT_EQ(aclrtcGetLoweredName(program, "n::sum<double>", &name), ACL_SUCCESS);
  size_t size = 0;
  ASSERT_EQ(aclrtcGetBinDataSize(program, &size), ACL_SUCCESS);
  std::vector<char> image(size);
  ASSERT_EQ(aclrtcGetBinData(program, image.data()), ACL_SUCCESS);

  aclrtBinHandle binary;
  aclrtFuncHandle function;
  ASSERT_EQ(aclrtBinaryLoadFromData(image.data(), size, nullptr, &binary), ACL_SUCCESS);
  EXPECT_NE(aclrtBinaryGetFunction(binary, "absent", &function), ACL_SUCCESS);
  EXPECT_EQ(aclrtBinaryGetFunction(binary, "plain", &function), ACL_SUCCESS);
  ASSERT_EQ(aclrtBinaryGetFunction(binary, name, &function), ACL_SUCCESS);

  struct Arguments {
    int* out;
    char a;
    double b;
    int* c;
    int data;
  } packed{out_, 1, 20, out_, 300};
  ASSERT_EQ(aclrtLaunchKernel(function, 1, &packed, sizeof packed, nullptr), ACL_SUCCESS);
  EXPECT_EQ(result(), 21);
  EXPECT_NE(aclrtLaunchKernel(function, 1, &packed, 8, nullptr), ACL_SUCCESS);

  void* addresses[] = {&packed.out, &packed.a, &packed.b, &packed.c};
  ASSERT_EQ(aclrtLaunchKernelWithArgsArray(function, 1, nullptr, nullptr, addresses), ACL_SUCCESS);
  EXPECT_EQ(result(), 42);

  aclrtPlaceHolderInfo place{offsetof(Arguments, c), offsetof(Arguments, data)};
  ASSERT_EQ(aclrtLaunchKernelWithHostArgs(function, 1, nullptr, nullptr, &packed, sizeof packed, &place, 1),
            ACL_SUCCESS);
  EXPECT_EQ(result(), 321);

  aclrtArgsHandle list;
  aclrtParamHandle parameter;
  void* buffer = nullptr;
  ASSERT_EQ(aclrtKernelArgsInit(function, &list), ACL_SUCCESS);
  aclrtKernelArgsAppend(list, &packed.out, sizeof packed.out, &parameter);
  aclrtKernelArgsAppend(list, &packed.a, sizeof packed.a, &parameter);
  aclrtKernelArgsAppend(list, &packed.b, sizeof packed.b, &parameter);
  EXPECT_NE(aclrtLaunchKernelWithConfig(function, 1, nullptr, nullptr, list, nullptr), ACL_SUCCESS);
  aclrtKernelArgsAppendPlaceHolder(list, &parameter);
  ASSERT_EQ(aclrtKernelArgsGetPlaceHolderBuffer(list, parameter, sizeof(int), &buffer), ACL_SUCCESS);
  *static_cast<int*>(buffer) = 4000;
  ASSERT_EQ(aclrtKernelArgsFinalize(list), ACL_SUCCESS);
  ASSERT_EQ(aclrtLaunchKernelWithConfig(function, 1, nullptr, nullptr, list, nullptr), ACL_SUCCESS);
  EXPECT_EQ(result(), 4021);

  EXPECT_EQ(aclrtBinaryUnLoad(binary), ACL_SUCCESS);
  EXPECT_NE(aclrtBinaryLoadFromData("not a binary", 12, nullptr, &binary), ACL_SUCCESS);
  EXPECT_NE(aclrtBinaryLoadFromData(image.data(), size / 4, nullptr, &binary), ACL_SUCCESS);
  EXPECT_EQ(aclrtcDestroyProg(&program), ACL_SUCCESS);
  EXPECT_EQ(aclrtcDestroyProg(&program), ACL_ERROR_RTC_INVALID_PROG);
}

TEST(RunTimeCompiler, ReportsBadInput) {
  aclrtcProg program;
  const char* header = "";
  const char* outside = "../outside.h";
  EXPECT_EQ(aclrtcCreateProg(&program, "", "p", 1, &header, &outside), ACL_ERROR_RTC_INVALID_INPUT);
  ASSERT_EQ(aclrtcCreateProg(&program, "\n__global__ void k() { missing(); }", "mine", 0, nullptr, nullptr),
            ACL_SUCCESS);
  const char* option = "--npu-arch=dav-1";
  EXPECT_EQ(aclrtcCompileProg(program, 1, &option), ACL_ERROR_RTC_INVALID_OPTION);
  EXPECT_EQ(aclrtcCompileProg(program, 0, nullptr), ACL_ERROR_RTC_COMPILATION);
  size_t size = 0;
  ASSERT_EQ(aclrtcGetCompileLogSize(program, &size), ACL_SUCCESS);
  std::string log(size, '\0');
  ASSERT_EQ(aclrtcGetCompileLog(program, log.data()), ACL_SUCCESS);
  EXPECT_NE(log.find("mine:2:"), std::string::npos) << log;
}

}  // namespace
}  // namespace belay
