#include "instructions/debug/format.h"
#include "support/random_kernels.h"

namespace belay::testing {
namespace {

using namespace AscendC;

static_assert(CountLeadingZero(0x0100000000000020) == 7 && CountLeadingZero(0) == 64);
static_assert(CountBitsCntSameAsSignBit(0x0100000000000020) == 6 && CountBitsCntSameAsSignBit(-1) == -1);
static_assert(GetSFFValue<1>(0x100) == 8 && GetSFFValue<0>(~0ull) == -1 && GetBitCount<0>(7) == 61);
static_assert(CeilDivision(7, 2) == 4 && CeilDivision(7, 0) == 0 && AlignUp(33, 32) == 64);
static_assert(decltype(Std::ceil_align(Std::Int<33>{}, Std::Int<16>{}))::value == 48);
static_assert(Crd2Idx(MakeCoord(11, 12), MakeLayout(MakeShape(MakeShape(2, 4), MakeShape(3, 5)),
                                                    MakeStride(MakeStride(3, 6), MakeStride(1, 24)))) == 129);

TEST(Scalar, CastsRoundAsTold) {
  EXPECT_EQ((Cast<float, int32_t, RoundMode::CAST_ROUND>(-2.5f)), -3);
  EXPECT_EQ((ScalarCast<float, int32_t, RoundMode::CAST_RINT>(2.5f)), 2);
  EXPECT_EQ(raw_bits(Cast<float, half, RoundMode::CAST_ODD>(1.0001f)), 0x3C01);
  EXPECT_EQ(ToFloat(ToBfloat16(1.01f)), 1.0078125f);
}

TEST(Scalar, IntegerRootsAreTruncated) {
  for (const int64_t root : {1LL, 2LL, 94906267LL, 3037000499LL}) {
    EXPECT_EQ(Std::sqrt(root * root), root);
    EXPECT_EQ(Std::sqrt(root * root - 1), root - 1);
  }
  EXPECT_EQ(Std::sqrt(6.25f), 2.5f);
}

template <class T>
void check_magic_division(std::mt19937_64& random) {
  const T divisor = std::max<T>(1, T(random()) >> random() % (8 * sizeof(T))), n = T(random()) >> 1;
  T magic = 0, shift = 0;
  GetUintDivMagicAndShift(magic, shift, divisor);
  const unsigned __int128 wide = n;
  EXPECT_EQ(T((wide + (wide * magic >> 8 * sizeof(T))) >> shift), n / divisor) << n << " / " << divisor;
}

TEST(Scalar, MagicNumbersDivide) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 1000; ++i) {
    check_magic_division<uint32_t>(random);
    check_magic_division<uint64_t>(random);
  }
}

std::string text_of(const char* format, std::initializer_list<PrintArgument> arguments) {
  return to_text({format, arguments.begin(), unsigned(arguments.size())});
}

TEST(Printf, ArgumentsKeepTheirOwnTypes) {
  EXPECT_EQ(text_of("%d %5u|%-4x|%lld", {int64_t{1} << 40, uint8_t{7}, 255, -1}),
            "1099511627776     7|ff  |-1");
  EXPECT_EQ(text_of("%f %.1f %s %c 100%%", {half(1.5), bfloat16_t(2), "text", 'x'}),
            "1.500000 2.0 text x 100%");
  EXPECT_EQ(text_of("%s %d %q %", {5}), "%s %d %q %");
}

TEST(Printf, AnyFormatIsSafe) {
  std::mt19937 random(1);
  for (int i = 0; i < 3000; ++i) {
    std::string format = "<";
    while (random() % 8) format += "%%%dsfxpcnl-.*$1 "[random() % 17];
    EXPECT_TRUE(text_of(format.c_str(), {1, 2.5, "text", nullptr}).starts_with("<")) << format;
  }
}

template <class Body>
std::string output_of(const Body& body) {
  ::testing::internal::CaptureStdout();
  body();
  return ::testing::internal::GetCapturedStdout();
}

TEST(Printf, LinesComeCoreByCore) {
  const auto kernel = [] {
    printf("core ");
    PRINTF("%d\n", GetBlockIdx());
  };
  EXPECT_EQ(output_of([&] { run_kernel({.blocks = 3}, kernel); }),
            "[AIV Block 0/3] core 0\n[AIV Block 1/3] core 1\n[AIV Block 2/3] core 2\n");
}

TEST(Printf, HostCodeGetsTheCLibrarys) {
  EXPECT_EQ(output_of([] { printf("%*d %hhx", 3, 1, -1); }), "  1 ff");
}

TEST(DumpTensor, NestsByShape) {
  const auto kernel = [] {
    const uint32_t shape[] = {2, 2};
    DumpTensor(LocalTensors().make<half>({1, 2.5}), 5, 3, ShapeInfo(2, shape));
  };
  EXPECT_EQ(output_of([&] { run_kernel({}, kernel); }),
            "[AIV Block 0/1] DumpTensor: desc=5, addr=0, data_type=float16, position=UB, "
            "dump_size=3\n[[1.000000, 2.500000],\n[1.000000, -]]\n");
}

TEST(Assert, EndsTheLaunchWithItsMessage) {
  bool went_on = false;
  std::vector<Fault> faults;
  const std::string output = output_of([&] {
    faults = faults_of({}, [&] {
      ascendc_assert(GetBlockNum() == 1);
      ascendc_assert(GetBlockNum() > 1, "only %d\n", GetBlockNum());
      went_on = true;
    });
  });
  EXPECT_TRUE(reports(faults, Rule::Trap, "`GetBlockNum() > 1' failed. only 1"));
  EXPECT_NE(output.find("[ASSERT] "), std::string::npos);
  EXPECT_FALSE(went_on);
  EXPECT_TRUE(reports(faults_of({}, [] { Trap(); }), Rule::Trap));
}

}  // namespace
}  // namespace belay::testing
