// The cube path through the vendor's names. Compiled for each architecture.

#include "belay/support/arithmetic.h"
#include "kernel_operator.h"
#include "matrices.h"
#include "support/run_kernel.h"

namespace belay::testing {
namespace {

using namespace AscendC;

template <class T>
LocalTensor<T> at(TPosition position, uint32_t offset = 0) {
  return {position, offset, (32 << 10) / sizeof(T)};
}

void settle() { PipeBarrier<PIPE_ALL>(); }

constexpr int kM = 30, kN = 50, kK = 70, kRows = 32;

// A product of ragged factors, both row-major, a step at a time.
template <class T, class Sum = std::conditional_t<std::is_integral_v<T>, int32_t, float>>
struct Steps {
  static constexpr int kC0 = 32 / sizeof(T), kDepth = round_up(kK, std::max(kC0, 16)), kWidth = 64;
  std::vector<T> a = whole_numbers<T>(kM * kK, 1), b = whole_numbers<T>(kK * kN, 2);
  std::vector<double> expected = plain_product(kM, kN, kK, by_rows(a, kK), by_rows(b, kN));
  LocalTensor<T> a1 = at<T>(TPosition::A1), b1 = at<T>(TPosition::B1, 64 << 10);
  LocalTensor<T> a2 = at<T>(TPosition::A2), b2 = at<T>(TPosition::B2);
  LocalTensor<Sum> sums = at<Sum>(TPosition::CO1);

  void load_l1() {
    DataCopy(a1, global(a), Nd2NzParams(1, kM, kK, 0, kK, kRows, 1, 0));
    DataCopy(b1, global(b), Nd2NzParams(1, kK, kN, 0, kN, kDepth, 1, 0));
    settle();
  }

  void load() {
    load_l1();
    constexpr uint8_t kNoPads[4] = {};
    LoadData(a2, a1,
             LoadData3DParamsV2<T>(kNoPads, 1, kRows, kDepth, round_up(kK, kC0), kRows, 0, 0, 1, 1, 1, 1, 1,
                                   1, false, false, 0));
#if __NPU_ARCH__ == 3510
    LoadData(b2, b1, LoadData2DParamsV2(0, 0, kDepth / 16, kWidth / kC0, kDepth / 16, kWidth / 16, true, 0));
#else
    if constexpr (sizeof(T) == 4) {
      LoadData(b2, b1,
               LoadData3DParamsV2<T>(kNoPads, 1, kDepth, kWidth, kWidth, kDepth, 0, 0, 1, 1, 1, 1, 1, 1,
                                     false, false, 0));
    } else {
      for (int k = 0; k < kDepth; k += kC0)
        LoadDataWithTranspose(b2[k * kWidth], b1[k * kC0],
                              LoadData2dTransposeParams(0, kWidth / kC0, kDepth / kC0, kC0 / 16 - 1, 0));
    }
#endif
    settle();
  }

  void multiply(uint8_t unit_flag = 0, bool from_zero = true) {
    Mmad(sums, a2, b2, MmadParams(kM, kN, kK, unit_flag, false, from_zero));
  }

  template <class Out>
  void store(std::vector<Out>& c, QuantMode_t mode = NoQuant, uint8_t unit_flag = 0) {
    Fixpipe(global(c), sums, FixpipeParamsV220(kN, kM, kRows, kN, false, mode, 0, 1, 0, 0, unit_flag));
  }

  void compute() {
    load();
    multiply();
    settle();
  }
};

template <class T, class Sum>
void expect_product() {
  Steps<T> steps;
  std::vector<Sum> c(kM * kN);
  run_kernel({}, [&] { steps.compute(), steps.store(c); });
  EXPECT_EQ(as_doubles(c), steps.expected);
}

TEST(CubeFill, LeavesGapsOfWholeBlocksInL1) {
  constexpr int kBlock = ONE_BLK_SIZE / sizeof(int16_t);
  static_assert(kBlock == BLOCK_CUBE);
  std::vector<int16_t> found;
  run_kernel({}, [&] {
    const auto tile = at<int16_t>(TPosition::A1);
    Fill(tile, InitConstValueParams<int16_t>(1, 7, 0, 1));
    settle();
    InitConstValue(tile, InitConstValueParams<int16_t>(2, 2, 1, 9));
    settle();
    const auto* const data = reinterpret_cast<const int16_t*>(region_of(tile).data);
    found.assign(data, data + 7 * kBlock);
  });
  std::vector<int16_t> expected;
  for (const int16_t value : {9, 9, 1, 9, 9, 1, 1}) expected.insert(expected.end(), kBlock, value);
  EXPECT_EQ(found, expected);
}

TEST(Cube, MultipliesRaggedMatricesOfEachWidth) {
  expect_product<int8_t, int32_t>();
  expect_product<half, float>();
  expect_product<bfloat16_t, float>();
  expect_product<float, float>();
}

static_assert(AuxGetC0Size<half>() == 16 && AuxGetC0Size<int4b_t>() == 64);
static_assert(std::is_same_v<GetL0DataType<half, true>::Type, half>);

#if __NPU_ARCH__ == 2201
TEST(Cube, DrainsByTheOlderParameters) {
  Steps<half> steps;
  std::vector<float> c(kM * kN);
  FixpipeParams<float> params(4, 2 * kM, 2 * (kRows - kM), kN);
  params.nz2ndParams = {.nz2ndEn = true, .originalNSize = kN};
  run_kernel({}, [&] { steps.compute(), Fixpipe(global(c), steps.sums, params); });
  EXPECT_EQ(as_doubles(c), steps.expected);
}

TEST(Cube, MultipliesByTheBuiltInInstructions) {
  Steps<half> steps;
  std::vector<float> c(kM * kN);
  run_kernel({}, [&] {
    constexpr int kDepth = Steps<half>::kDepth;
    const auto address = [](uintptr_t elements) { return reinterpret_cast<half*>(2 * elements); };
    copy_gm_to_cbuf_multi_nd2nz_b16(address(0), steps.a.data(), 0, 1, kM, kK, 0, kK, kRows, 1, 0);
    copy_gm_to_cbuf_multi_nd2nz_b16(address(4096), steps.b.data(), 0, 1, kK, kN, 0, kN, kDepth, 1, 0);
    settle();
    for (int m = 0; m < kRows; m += 16)
      load_cbuf_to_ca(address(m * kDepth), address(m * 16), 0, kDepth / 16, kRows / 16, 0, 0, false, inc);
    for (int k = 0; k < kDepth; k += 16)
      load_cbuf_to_cb_transpose(address(k * 64), address(4096 + k * 16), 0, 4, kDepth / 16, 0, inc, 0);
    settle();
    auto* sums = reinterpret_cast<float*>(address(0));
    mad(sums, address(0), address(0), kM, kK, kN, 3, false, false, true);
    set_nd_para(1);
    copy_matrix_cc_to_gm(c.data(), sums, 0, kN, kM, kN, kRows, 3, NoQuant, 0, false, true);
  });
  EXPECT_EQ(as_doubles(c), steps.expected);
}
#else
TEST(Cube, MultipliesByPackedParameters) {
  Steps<half> steps;
  std::vector<float> c(kM * kN);
  run_kernel({}, [&] {
    constexpr int kDepth = Steps<half>::kDepth;
    steps.load_l1();
    SetFMatrixBitModeParams image;
    image.SetL1H(1);
    image.SetL1W(kRows);
    SetFmatrix(image, FmatrixMode::FMATRIX_LEFT);
    Load3DBitModeParam left;
    left.SetConfig0(kRows << 16 | kDepth);
    left.SetConfig1(uint64_t{kDepth} << 48 | 0x10'1010'1041);
    LoadData<TPosition::A2, TPosition::A1>(steps.a2, steps.a1, left);
    const Load2DBitModeParam right(LoadData2DParamsV2(0, 0, kDepth / 16, 4, kDepth / 16, 4, true, 0));
    LoadData<TPosition::B2, TPosition::B1>(steps.b2, steps.b1, right);
    settle();
    MmadBitModeParams product(MmadParams(kM, 4095, kK, 0, false, true));
    product.SetN(kN);
    Mmad(steps.sums, steps.a2, steps.b2, product);
    settle();
    steps.store(c);
  });
  EXPECT_EQ(as_doubles(c), steps.expected);
}
#endif

TEST(Cube, StartsFromABiasAndLeavesThroughReluAsHalfStrips) {
  Steps<half> steps;
  auto bias = whole_numbers<half>(64, 3);
  std::vector<half> c(kM * 64);
  run_kernel({}, [&] {
    const auto staged = at<half>(TPosition::C1, 128 << 10);
    const LocalTensor<float> table(TPosition::C2, 0, 64);
    DataCopy(staged, global(bias), 64);
    steps.load();
    DataCopy(table, staged, DataCopyParams(1, __NPU_ARCH__ == 3510 ? 4 : 2, 0, 0));
    settle();
    Mmad(steps.sums, steps.a2, steps.b2, table, MmadParams(kM, kN, kK, 0, false, false));
    settle();
    Fixpipe<half, float, CFG_NZ>(global(c), steps.sums, FixpipeParamsV220(64, kM, kRows, kM, true, F322F16));
  });
  for (int i = 0; i < kM * kN; ++i) {
    const int row = i / kN, column = i % kN;
    ASSERT_EQ(double(c[(column / 16 * kM + row) * 16 + column % 16]),
              std::max(0.0, steps.expected[i] + bias[column]));
  }
}

TEST(Cube, ScalesEachColumnAndMergesStripsOfBytes) {
  Steps<int8_t> steps;
  std::vector<uint64_t> scales(48);
  for (int i = 0; i < 48; ++i) scales[i] = raw_bits(i % 2 ? 1.0F : -1.0F) | 1ULL << 46;
  std::vector<int8_t> c(kM * 48);
  run_kernel({}, [&] {
    const auto staged = at<uint64_t>(TPosition::C1, 128 << 10);
    DataCopy(staged, global(scales), 48);
    steps.compute();
    Fixpipe<int8_t, int32_t, CFG_NZ>(global(c), steps.sums, staged,
                                     FixpipeParamsV220(48, kM, kRows, kM, false, VREQ8));
  });
  for (int row = 0; row < kM; ++row) {
    for (int column = 0; column < 48; ++column) {
      const int place = column < 32 ? row * 32 + column : kM * 32 + row * 16 + column - 32;
      ASSERT_EQ(c[place],
                std::clamp(steps.expected[row * kN + column] * (column % 2 ? 1 : -1), -128.0, 127.0));
    }
  }
}

TEST(Cube, AtomicResultsAddUpOverCores) {
  Steps<half> steps;
  std::vector<float> c(kM * kN);
  run_kernel({.blocks = 3}, [&] {
    steps.compute();
    SetAtomicAdd<float>();
    steps.store(c);
    SetAtomicNone();
  });
  for (int i = 0; i < kM * kN; ++i) ASSERT_EQ(c[i], 3 * steps.expected[i]);
}

TEST(Cube, UnfoldsAPaddedImageWithANarrowLastPlane) {
  constexpr int kH = 5, kW = 7, kChannels = 20, kAcross = 4, kPositions = 16, kColumns = 6 * kChannels;
  auto image = whole_numbers<half>(round_up(kH * kW * kChannels, 16), 4),
       b = whole_numbers<half>(16 * kColumns, 5);
  std::vector<float> c(kPositions * 16);
  run_kernel({}, [&] {
    Steps<half> steps;
    DataCopy(steps.a1, global(image), image.size());
    DataCopy(steps.b1, global(b), Nd2NzParams(1, 16, kColumns, 0, kColumns, 16, 1, 0));
    settle();
    constexpr uint8_t kPads[4] = {1, 1, 1, 0};
    LoadData(steps.a2, steps.a1,
             LoadData3DParamsV2<half>(kPads, kH, kW, kChannels, kColumns, kPositions, 0, 0, 2, 1, 3, 2, 1, 2,
                                      false, false, 9));
    LoadData(steps.b2, steps.b1, LoadData2DParams(0, 8, 1, 0, 0, false, 0));
    settle();
    Mmad(steps.sums, steps.a2, steps.b2, MmadParams(kPositions, 16, kColumns, 0, false, true));
    settle();
    Fixpipe(global(c), steps.sums, FixpipeParamsV220(16, kPositions, 16, 16, false));
  });
  const auto covered = [&](int position, int column) {
    const int width = column < 96 ? 16 : 4, tap = column % 96 / width;
    const int y = position / kAcross - 1 + tap / 3 * 2, x = position % kAcross * 2 - 1 + tap % 3;
    return y < 0 || x < 0 || x >= kW
               ? half(9)
               : image[column / 96 * kH * kW * 16 + (y * kW + x) * width + column % width];
  };
  EXPECT_EQ(as_doubles(c), plain_product(kPositions, 16, kColumns, covered, by_columns(b, kColumns)));
}

// Mmad reads all of what was unfolded, or its first `used` columns, perhaps after a fractal was replaced.
template <class T, class Sum>
void expect_windows(int used, bool is_replaced) {
  constexpr int kC0 = 32 / sizeof(T), kH = 4, kW = 9, kFirst = 5, kPositions = 16, kColumns = 11 * kC0;
  auto image = whole_numbers<T>(2 * kH * kW * kC0, 4), b = whole_numbers<T>(16 * kColumns, 5);
  std::vector<Sum> c(kPositions * 16);
  run_kernel({}, [&] {
    Steps<T> steps;
    DataCopy(steps.a1, global(image), image.size());
    DataCopy(steps.b1, global(b), Nd2NzParams(1, 16, kColumns, 0, kColumns, 16, 1, 0));
    settle();
    constexpr uint8_t kPads[4] = {1, 1, 1, 1};
    LoadData(steps.a2, steps.a1,
             LoadData3DParamsV2<T>(kPads, kH, kW, 2 * kC0, kColumns, kPositions, 0, kFirst, 1, 1, 5, 3, 1, 1,
                                   false, false, 3));
    LoadData(steps.b2, steps.b1, LoadData2DParams(0, kColumns / kC0, 1, 0, 0, false, 0));
    settle();
    if (is_replaced) LoadData(steps.a2, steps.a1, LoadData2DParams(0, 1, 1, 0, 0, false, 0));
    settle();
    Mmad(steps.sums, steps.a2, steps.b2, MmadParams(kPositions, 16, used * kC0, 0, false, true));
    settle();
    Fixpipe(global(c), steps.sums, FixpipeParamsV220(16, kPositions, 16, 16, false));
  });
  const auto covered = [&](int row, int column) {
    if (is_replaced && column < kC0) return image[row * kC0 + column];
    const int tap = column / kC0, y = (kFirst + row) / 7 - 1 + tap / 5, x = (kFirst + row) % 7 - 1 + tap % 5;
    return y < 0 || y >= kH || x < 0 || x >= kW ? T(3) : image[(y * kW + x) * kC0 + column % kC0];
  };
  EXPECT_EQ(as_doubles(c), plain_product(kPositions, 16, used * kC0, covered, by_columns(b, kColumns)));
}

TEST(Cube, AnUnfoldedImageIsInL0AHoweverItIsUsed) {
  for (const auto [used, is_replaced] : {std::pair(11, false), {4, false}, {11, true}}) {
    expect_windows<half, float>(used, is_replaced);
    expect_windows<int8_t, int32_t>(used, is_replaced);
  }
}

TEST(Cube, TakesTheImageAndItsPaddingFromRegisters) {
  auto image = whole_numbers<half>(14 * 16, 4), b = whole_numbers<half>(16 * 16, 5);
  std::vector<float> c(16 * 16);
  run_kernel({}, [&] {
    Steps<half> steps;
    DataCopy(steps.a1, global(image), image.size());
    DataCopy(steps.b1, global(b), b.size());
    settle();
    constexpr uint8_t kPads[4] = {2, 0, 0, 0};
    SetFmatrix(1, 14, kPads, FmatrixMode::FMATRIX_LEFT);
    SetLoadDataPaddingValue(half(7));
    SetLoadDataRepeat({0, 1, 0});
    LoadData3DParamsV2Pro unfold;
    unfold.channelSize = 16;
    unfold.extConfig = 16 << 16 | 16;
    LoadData(steps.a2, steps.a1, unfold);
    LoadData(steps.b2, steps.b1, LoadData2DParams(0, 1, 1, 0, 0, false, 0));
    settle();
    Mmad(steps.sums, steps.a2, steps.b2, MmadParams(16, 16, 16, 0, false, true));
    settle();
    Fixpipe(global(c), steps.sums, FixpipeParamsV220(16, 16, 16, 16, false));
  });
  const auto padded = [&](int row, int column) { return row < 2 ? half(7) : image[(row - 2) * 16 + column]; };
  EXPECT_EQ(as_doubles(c), plain_product(16, 16, 16, padded, by_columns(b, 16)));
}

TEST(Cube, TakesTheScalesOfACopyOutFromRegisters) {
  Steps<int8_t> steps;
  std::vector<uint64_t> scales(64, raw_bits(0.5F));
  scales[1] = raw_bits(2.F);
  std::vector<half> c(kM * kN);
  const auto faults_with = [&](QuantMode_t mode, int loaded_scales) {
    return faults_of({}, [&] {
      const auto staged = at<uint64_t>(TPosition::C1, 128 << 10);
      const LocalTensor<uint64_t> table(TPosition::C2PIPE2GM, 0, 64);
      DataCopy(staged, global(scales), 64);
      steps.compute();
      DataCopy(table, staged, DataCopyParams(1, loaded_scales / (__NPU_ARCH__ == 3510 ? 8 : 16), 0, 0));
      settle();
      SetFixPipeConfig(table);
      SetFixpipePreQuantFlag(scales[0]);
      SetFixpipeNz2ndFlag(1, 1, 1);
      DataCopy(global(c), steps.sums, DataCopyCO12DstParams(kN, kM, kN, kRows, mode, 0, false, true));
    });
  };
  for (const QuantMode_t mode : {DEQF16, VDEQF16}) {
    EXPECT_TRUE(faults_with(mode, 64).empty());
    for (int i = 0; i < kM * kN; ++i)
      ASSERT_EQ(double(c[i]), steps.expected[i] * (mode == VDEQF16 && i % kN == 1 ? 2 : 0.5));
  }
  EXPECT_TRUE(reports(faults_with(VDEQF16, 16), Rule::Uninitialized));
}

TEST(Cube, UnitFlagsOrderAProductAndItsDrain) {
  Steps<half> steps;
  std::vector<float> c(kM * kN);
  const auto faults_with = [&](uint8_t product, uint8_t drain) {
    return faults_of({}, [&] { steps.load(), steps.multiply(product), steps.store(c, NoQuant, drain); });
  };
  EXPECT_TRUE(faults_with(3, 3).empty());
  EXPECT_TRUE(reports(faults_with(0, 0), Rule::PipeRace));
  EXPECT_TRUE(reports(faults_with(2, 3), Rule::Deadlock, "unit flags"));
}

TEST(Cube, WarnsOfSumsWithoutMemoryAndComputesThem) {
  Steps<half> steps;
  steps.sums = {};
  std::vector<float> c(kM * kN);
  const auto faults = faults_of({}, [&] { steps.compute(), steps.store(c); });
  EXPECT_TRUE(reports(faults, Rule::BadParameter, "never given memory"));
  for (const Fault& fault : faults) EXPECT_EQ(fault.severity, Severity::Warning);
  EXPECT_EQ(as_doubles(c), steps.expected);
}

TEST(Cube, NamesWhatIsWrong) {
  Steps<half> steps;
  std::vector<half> c(kM * kN);
  EXPECT_TRUE(reports(faults_of({}, [&] { steps.compute(), steps.store(c); }), Rule::BadParameter,
                      "NoQuant, which does not turn float into half"));
  EXPECT_TRUE(reports(
      faults_of({}, [&] { Mmad(steps.sums, steps.a1, steps.b2, MmadParams(16, 16, 16, 0, false, true)); }),
      Rule::BadParameter, "fm is in L1"));
  EXPECT_TRUE(reports(
      faults_of({}, [&] { steps.load(), LoadData(steps.a2[16], steps.a1, {0, 1, 1, 0, 0, false, 0}); }),
      Rule::Misaligned, "512"));
  EXPECT_TRUE(reports(
      faults_of(
          {}, [&] { steps.load(), Mmad(steps.sums, steps.a2, steps.b2, {1024, 1024, 16, 0, false, true}); }),
      Rule::OutOfBounds));
}

#if __NPU_ARCH__ == 3510
TEST(Cube, AppliesBlockScales) {
  auto a = whole_numbers<fp8_e4m3fn_t>(16 * 64, 6), b = whole_numbers<fp8_e4m3fn_t>(16 * 64, 7);
  std::vector<fp8_e8m0_t> scales(64);
  for (int i = 0; i < 64; ++i) scales[i] = 1 << i % 3;
  std::vector<float> c(16 * 16);
  run_kernel({}, [&] {
    Steps<half> steps;
    const auto load = [&](auto& factor, TPosition l0, int first_scale) {
      const auto staged = at<fp8_e4m3fn_t>(TPosition::A1);
      const auto staged_scales = at<fp8_e8m0_t>(TPosition::A1, 64 << 10);
      DataCopy(staged, global(factor), Nd2NzParams(1, 16, 64, 0, 64, 16, 1, 0));
      DataCopy(staged_scales, global(scales)[first_scale], 32);
      settle();
      LoadData(at<fp8_e4m3fn_t>(l0), staged, staged_scales, {0, 0, 1, 2, 1, 1, false, 0}, {0, 0, 1, 1, 1, 1});
      settle();
      return at<fp8_e4m3fn_t>(l0);
    };
    MmadMx(steps.sums, load(a, TPosition::A2, 0), load(b, TPosition::B2, 32),
           MmadParams(16, 16, 64, 0, false, true));
    settle();
    Fixpipe(global(c), steps.sums, FixpipeParamsArch3510<>(16, 16, 16, 16));
  });
  EXPECT_EQ(as_doubles(c),
            plain_product(
                16, 16, 64, [&](int m, int k) { return a[m * 64 + k] * scales[m * 2 + k / 32]; },
                [&](int k, int n) { return b[n * 64 + k] * scales[32 + n * 2 + k / 32]; }));
}

TEST(Cube, SharesRowsBetweenTheVectorCores) {
  static constexpr FixpipeConfig kToUb{CO2Layout::ROW_MAJOR, true};
  Steps<half> steps;
  std::vector<float> c(kM * 48);
  run_kernel({.vectors_per_block = 2}, [&] {
    const auto half_of_c = at<float>(TPosition::VECCALC);
    if (this_core.sub_blocks == 1) {
      steps.compute();
      FixpipeParamsArch3510<> params(48, kM, kRows, 48);
      params.dualDstCtl = 1;
      Fixpipe<float, float, kToUb>(half_of_c, steps.sums, params);
      cross_core_set("set", CrossCoreMode::WholeBlock, Pipe::FIX, 0);
    } else {
      cross_core_wait("wait", CrossCoreMode::WholeBlock, Pipe::MTE3, 0);
      DataCopy(global(c)[this_core.sub_block * c.size() / 2], half_of_c, c.size() / 2);
    }
  });
  for (int i = 0; i < kM * 48; ++i) ASSERT_EQ(c[i], steps.expected[i / 48 * kN + i % 48]);
}
#else
TEST(Cube, MultipliesTwoInFourSparseWeights) {
  auto a = whole_numbers<int8_t>(16 * 64, 8), kept = whole_numbers<int8_t>(16 * 32, 9);
  // Alternately the first and last of four, and the middle two.
  std::vector<uint8_t> indices(16 * 8, 0b01'01'10'00);
  std::vector<int32_t> c(16 * 16);
  run_kernel({}, [&] {
    Steps<int8_t> steps;
    const auto staged = at<uint8_t>(TPosition::B1, 128 << 10);
    DataCopy(steps.a1, global(a), Nd2NzParams(1, 16, 64, 0, 64, 16, 1, 0));
    DataCopy(steps.b1, global(kept), 512);
    DataCopy(staged, global(indices), 128);
    settle();
    LoadData(steps.a2, steps.a1, LoadData2DParams(0, 2, 1, 0, 0, false, 0));
    LoadDataWithSparse(steps.b2, steps.b1, staged, LoadData2DParams(0, 1, 0, 0, 0, false, 0));
    settle();
    MmadWithSparse(steps.sums, steps.a2, steps.b2, MmadParams(16, 16, 64, 0, false, true));
    settle();
    Fixpipe(global(c), steps.sums, FixpipeParamsV220(16, 16, 16, 16, false));
  });
  const auto chosen = [&](int m, int k) { return a[m * 64 + k / 4 * 8 + std::array{0, 3, 5, 6}[k % 4]]; };
  EXPECT_EQ(as_doubles(c), plain_product(16, 16, 32, chosen, by_columns(kept, 32)));
}
#endif

}  // namespace
}  // namespace belay::testing
