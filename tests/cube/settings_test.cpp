// The cube's modes, and the other ways to load, drain and signal it. Compiled for each architecture.

#include <cmath>

#include "adv_api/matmul/matmul_intf.h"
#include "c_api/asc_simd.h"
#include "device/core.h"
#include "kernel_operator.h"
#include "matrices.h"
#include "support/run_kernel.h"

namespace belay::testing {
namespace {

using namespace AscendC;

constexpr int kSide = 16, kArea = kSide * kSide;
constexpr uint32_t kRightOffset = 4096, kTableOffset = 8192;

template <class T>
T* address(uintptr_t offset) {
  return reinterpret_cast<T*>(offset);
}

TCubeTiling one_block(int depth) {
  TCubeTiling t;
  t.M = t.singleCoreM = t.baseM = t.N = t.singleCoreN = t.baseN = kSide;
  t.Ka = t.Kb = t.singleCoreK = t.baseK = depth;
  return t;
}

// A product of one fractal by another, which both chips lay out alike. `b` is held by columns.
template <class T>
struct Fractals {
  using Sum = typename GetMmDstType<T>::Type;
  static constexpr int kDepth = 32 / sizeof(T), kCount = kSide * kDepth;

  std::vector<T> a = whole_numbers<T>(kCount, 1), b = whole_numbers<T>(kCount, 2);
  std::vector<Sum> c = std::vector<Sum>(kArea);
  LocalTensor<T> a1{TPosition::A1, 0, 4 * kCount}, b1{TPosition::B1, kRightOffset, 4 * kCount};
  LocalTensor<T> a2{TPosition::A2, 0, 4 * kCount}, b2{TPosition::B2, 0, 4 * kCount};
  LocalTensor<Sum> sums{TPosition::CO1, 0, kArea};

  std::vector<double> expected() const {
    return plain_product(kSide, kSide, kDepth, by_rows(a, kDepth), by_columns(b, kDepth));
  }

  void load_l1() {
    DataCopy(a1, global(a), kCount);
    DataCopy(b1, global(b), kCount);
    PipeBarrier<PIPE_ALL>();
  }

  void load_l0() {
    PipeBarrier<PIPE_ALL>();
    const LoadData2dParams one_fractal(0, 1, 1, 0, 0, false, 0);
    LoadData(a2, a1, one_fractal);
    LoadData(b2, b1, one_fractal);
    PipeBarrier<PIPE_ALL>();
  }

  void multiply() {
    PipeBarrier<PIPE_ALL>();
    Mmad(sums, a2, b2, MmadParams(kSide, kSide, kDepth, 0, false, true));
    PipeBarrier<PIPE_ALL>();
  }

  void store() {
    Fixpipe<Sum, Sum, CFG_ROW_MAJOR>(global(c), sums, FixpipeParamsV220(kSide, kSide, kSide, kSide, false));
  }

  void run() { load_l1(), load_l0(), multiply(), store(); }
};

TEST(CubeSettings, TheOrderOfFractalsChangesNoResult) {
  for (const bool is_row_major : {false, true}) {
    Fractals<half> f;
    run_kernel({}, [&] { SetMMLayoutTransform(is_row_major), f.run(); });
    EXPECT_EQ(as_doubles(f.c), f.expected());
  }
}

TEST(CubeSettings, Hf32RoundsFactorsAndBreaksTiesAsAsked) {
  const float step = std::ldexp(1.F, __NPU_ARCH__ == 3510 ? -10 : -11), tie = 1 + step / 2;
  const auto through_mmad = [](Fractals<float>& f, bool is_on, bool ties_away) {
    SetHF32Mode(is_on);
    SetHF32TransMode(ties_away);
    f.run();
  };
  const auto through_matmul = [](Fractals<float>& f, bool is_on, bool ties_away) {
    using Floats = MatmulType<TPosition::GM, CubeFormat::ND, float>;
    MatmulImpl<Floats, Floats, Floats> mm;
    const TCubeTiling tiling = one_block(Fractals<float>::kDepth);
    mm.Init(&tiling);
    mm.SetHF32(is_on, ties_away);
    mm.SetTensorA(global(f.a));
    mm.SetTensorB(global(f.b));
    mm.IterateAll(global(f.c));
  };
  for (const auto multiply : {+through_mmad, +through_matmul}) {
    const auto times_one = [&](bool is_on, bool ties_away) {
      Fractals<float> f;
      f.a.assign(f.a.size(), 0);
      f.a[0] = tie, f.b[0] = 1;
      run_kernel({}, [&] { multiply(f, is_on, ties_away); });
      return f.c[0];
    };
    EXPECT_EQ(times_one(false, false), tie);
    EXPECT_EQ(times_one(true, false), 1);
    EXPECT_EQ(times_one(true, true), 1 + step);
  }
}

TEST(CubeSettings, ABuiltinFillsBlocksOfL1WithGaps) {
  Fractals<half> f;
  run_kernel({}, [&] {
    f.load_l1();
    create_cbuf_matrix(address<half>(0), int64_t{1} << 32 | 1 << 16 | kSide / 2, half(5));
    f.load_l0(), f.multiply(), f.store();
  });
  for (int row = 0; row < kSide; row += 2) std::fill_n(&f.a[row * kSide], kSide, half(5));
  EXPECT_EQ(as_doubles(f.c), f.expected());
}

#if __NPU_ARCH__ == 3510
TEST(CubeSettings, L1ReachesTheUbOfEitherVectorCore) {
  Fractals<half> f;
  std::vector<half> seen(2 * kArea);
  run_kernel({.cubes_per_block = 1, .vectors_per_block = 2}, [&] {
    const LocalTensor<half> ub(TPosition::VECIN, 0, kArea);
    if (this_core.core->id().kind == CoreKind::Vector) {
      CrossCoreWaitFlag(0);
      return DataCopy(global(seen)[this_core.sub_block * kArea], ub, kArea);
    }
    f.load_l1();
    DataCopyL1ToUB(ub, f.a1, kArea);
    DataCopyL1ToUB<half, 1>(ub, f.b1, DataCopyParams(kSide, 1, 0, 0));
    CrossCoreSetFlag<2, PIPE_MTE1>(0);
  });
  f.a.insert(f.a.end(), f.b.begin(), f.b.end());
  EXPECT_EQ(as_doubles(seen), as_doubles(f.a));
}
#endif

TEST(CubeSettings, ABuiltinLoadsTheScalesOfColumns) {
  Fractals<int8_t> f;
  std::vector<uint64_t> scales(kSide);
  for (int i = 0; i < kSide; ++i) scales[i] = raw_bits(i % 2 ? 2.F : 0.5F);
  std::vector<half> c(kArea);
  run_kernel({}, [&] {
    DataCopy(LocalTensor<uint64_t>(TPosition::C1, kTableOffset, kSide), global(scales), kSide);
    f.load_l1(), f.load_l0(), f.multiply();
    copy_cbuf_to_fbuf(address<void>(0), address<void>(kTableOffset), 1, __NPU_ARCH__ == 3510 ? 2 : 1, 0, 0);
    PipeBarrier<PIPE_ALL>();
    SetFixPipeConfig(LocalTensor<uint64_t>(TPosition::C2PIPE2GM, 0, kSide));
#if __NPU_ARCH__ == 2201
    SetNdParaImpl(1);
#else
    SetFixpipeNz2ndFlag(1, 1, 1);
#endif
    DataCopy(global(c), f.sums, DataCopyCO12DstParams(kSide, kSide, kSide, kSide, VDEQF16, 0, false, true));
  });
  const std::vector<double> sums = f.expected();
  for (int i = 0; i < kArea; ++i) ASSERT_EQ(double(c[i]), sums[i] * (i % 2 ? 2 : 0.5));
}

TEST(CubeSettings, AnUnfoldCanKeepEitherImageAndThePaddingThatWereSet) {
  static constexpr IsResetLoad3dConfig kKeepsBoth{false, false};
  for (const bool uses_second : {false, true}) {
    Fractals<half> f;
    run_kernel({}, [&] {
      f.load_l1(), f.load_l0();
      constexpr uint8_t kOnePad[4] = {1, 0, 0, 0}, kThreePads[4] = {3, 0, 0, 0}, kNoPads[4] = {};
      Load3DSetFMatrixCal(1, kSide - 1, kOnePad);
      Load3DSetFMatrixBCal(1, kSide - 3, kThreePads);
      SetLoadDataPaddingValue(half(7));
      LoadData3DParamsV2<half> unfold(kNoPads, 1, kSide, kSide, kSide, kSide, 0, 0, 1, 1, 1, 1, 1, 1, false,
                                      false, 0);
      unfold.fMatrixCtrl = uses_second;
#if __NPU_ARCH__ == 2201
      SetLoadDataRepeat(LoadDataRepeatParam(0, 1, 0));
      LoadData<half, kKeepsBoth>(f.a2, f.a1, unfold);
#else
      if (uses_second) {
        SetLoadDataRepeatWithStride(LoadDataRepeatParamWithStride(0, 1, 0, 1));
        LoadDataWithStride<half, kKeepsBoth>(f.a2, f.a1, unfold);
      } else {
        // As earlier releases spelled it.
        Load3DSetPaddingCal(half(7));
        SetLoadDataRepeat({0, 1, 0, 1});
        LoadData<half, kKeepsBoth>(f.a2, f.a1, unfold);
      }
#endif
      f.multiply(), f.store();
    });
    f.a.insert(f.a.begin(), uses_second ? 3 * kSide : kSide, half(7));
    EXPECT_EQ(as_doubles(f.c), f.expected());
  }
}

TEST(CubeSettings, ATPipeLeavesTheFirstFlagsOfL0Set) {
  int rounds = 0;
  run_kernel({}, [&] {
    TPipe pipe;
    for (; rounds < 2; ++rounds) {
      WaitFlag<HardEvent::M_MTE1>(0);
      SetFlag<HardEvent::M_MTE1>(0);
    }
  });
  EXPECT_EQ(rounds, 2);
}

TEST(CubeSettings, AVectorCoreWaitsForTheCubesFlag) {
  constexpr KernelShape kMixed{.cubes_per_block = 1, .vectors_per_block = 2};
  constexpr uint64_t kToOwnVectorCores = 1 | 2 << 4;
  Fractals<half> f;
  std::vector<float> seen[2];
  const auto kernel = [&](uint64_t flag) {
    SetSyncBaseAddr(0);
    if (this_core.sub_blocks == 1) {
      f.run();
      ffts_cross_core_sync(PIPE_FIX, kToOwnVectorCores | flag << 8);
    } else {
      this_core.sub_block == 0 ? wait_flag_dev(SYNC_AIC_AIV_FLAG) : WaitEvent(SYNC_AIC_AIV_FLAG);
      seen[this_core.sub_block] = f.c;
    }
  };
  run_kernel(kMixed, [&] { kernel(SYNC_AIC_AIV_FLAG); });
  for (const auto& c : seen) EXPECT_EQ(as_doubles(c), f.expected());
  EXPECT_TRUE(reports(faults_of(kMixed, [&] { kernel(0); }), Rule::Deadlock));
}

#if __NPU_ARCH__ == 3510
TEST(CubeSettings, ReadsAndWritesByColumns) {
  static constexpr FixpipeConfig kByColumns{CO2Layout::COLUMN_MAJOR};
  Fractals<half> f;
  run_kernel({}, [&] {
    f.load_l1();
    DataCopy(f.a1, global(f.a), Dn2NzParams(1, kSide, kSide, 0, kSide, kSide, 1, 0));
    f.load_l0(), f.multiply();
    FixpipeParamsC310<CO2Layout::COLUMN_MAJOR> params(kSide, kSide, kSide, kSide);
    params.params = {1, 0, 0, 1};
    Fixpipe<float, float, kByColumns>(global(f.c), f.sums, params);
  });
  EXPECT_EQ(as_doubles(f.c), plain_product(kSide, kSide, kSide, by_rows(f.b, kSide), by_rows(f.a, kSide)));
}

// Two scales for each row of `a` and each column of `b`.
class ScaledFactors : public ::testing::Test {
 protected:
  using T = fp8_e4m3fn_t;
  static constexpr int kDepth = 64, kScales = 2 * kSide;

  ScaledFactors() {
    f.a = whole_numbers<T>(kSide * kDepth, 6), f.b = whole_numbers<T>(kSide * kDepth, 7);
    for (int i = 0; i < 2 * kScales; ++i) scales[i] = 1 << i % 3;
  }

  std::vector<double> expected() const {
    return plain_product(
        kSide, kSide, kDepth, [&](int m, int k) { return f.a[m * kDepth + k] * scales[m * 2 + k / 32]; },
        [&](int k, int n) { return f.b[n * kDepth + k] * scales[kScales + n * 2 + k / 32]; });
  }

  template <class LoadL0>
  void expect_product_after(const LoadL0& load_l0) {
    run_kernel({}, [&] {
      const LocalTensor<fp8_e8m0_t> staged(TPosition::A1, kTableOffset, 2 * kScales);
      const Nd2NzParams to_strips(1, kSide, kDepth, 0, kDepth, kSide, 1, 0);
      DataCopy(f.a1, global(f.a), to_strips);
      DataCopy(f.b1, global(f.b), to_strips);
      DataCopy(staged, global(scales), 2 * kScales);
      PipeBarrier<PIPE_ALL>();
      load_l0(staged, LoadData2DParamsV2(0, 0, 1, 2, 1, 1, false, 0));
      PipeBarrier<PIPE_ALL>();
      MmadMx(f.sums, f.a2, f.b2, MmadParams(kSide, kSide, kDepth, 0, false, true));
      PipeBarrier<PIPE_ALL>();
      f.store();
    });
    EXPECT_EQ(as_doubles(f.c), expected());
  }

  Fractals<T> f;
  std::vector<fp8_e8m0_t> scales = std::vector<fp8_e8m0_t>(size_t{2} * kScales);
};

TEST_F(ScaledFactors, LoadWithTheirScalesFromAnyRow) {
  expect_product_after([&](const auto& staged, const auto& grid) {
    LoadData(f.a2, f.a1, staged, grid, LoadData2DMxParams(0, 0, 1, 1, 1, 1));
    LoadData(f.b2, f.b1, staged, grid, LoadData2DMxParams(1, 0, 1, 1, 1, 1));
  });
}

TEST_F(ScaledFactors, TakeTheirScalesThroughTheCApi) {
  expect_product_after([&](const auto&, const auto& grid) {
    LoadData(f.a2, f.a1, grid);
    LoadData(f.b2, f.b1, grid);
    asc_copy_l12l0a_mx(0, address<fp8_e8m0_t>(kTableOffset), 0, 0, 1, 1, 1, 1);
    asc_copy_l12l0b_mx(0, address<fp8_e8m0_t>(kTableOffset), 1, 0, 1, 1, 1, 1);
  });
}

TEST_F(ScaledFactors, GoThroughMatmul) {
  run_kernel({}, [&] {
    MatmulImpl<MatmulTypeWithScale<TPosition::GM, TPosition::GM, CubeFormat::ND, T>,
               MatmulTypeWithScale<TPosition::GM, TPosition::GM, CubeFormat::ND, T, true>,
               MatmulType<TPosition::GM, CubeFormat::ND, float>>
        mm;
    const TCubeTiling tiling = one_block(kDepth);
    mm.Init(&tiling);
    mm.SetTensorA(global(f.a));
    mm.SetTensorB(global(f.b), true);
    mm.SetTensorScaleA(global(scales));
    mm.SetTensorScaleB(global(scales)[kScales], true);
    mm.IterateAll(global(f.c));
  });
  EXPECT_EQ(as_doubles(f.c), expected());
}
#endif

}  // namespace
}  // namespace belay::testing
