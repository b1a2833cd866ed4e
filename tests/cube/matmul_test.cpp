#include "adv_api/matmul/matmul_intf.h"
#include "matrices.h"
#include "runtime/memory.h"
#include "support/run_kernel.h"

namespace belay::testing {
namespace {

using namespace AscendC;

template <class T, CubeFormat format = CubeFormat::ND, LayoutMode layout = LayoutMode::NONE>
using InGlobal = MatmulType<TPosition::GM, format, T, true, layout>;
using Halves = InGlobal<half>;
using Floats = InGlobal<float>;

constexpr KernelShape kMixed{.cubes_per_block = 1, .vectors_per_block = 1};
constexpr int kM = 40, kN = 72, kK = 50;

TCubeTiling tiling_of(int m = kM, int n = kN, int k = kK) {
  TCubeTiling t;
  t.M = t.singleCoreM = m;
  t.N = t.singleCoreN = n;
  t.Ka = t.Kb = t.singleCoreK = k;
  t.baseM = t.baseN = 32;
  t.baseK = 16;
  t.isBias = 1;
  return t;
}

class MatmulTest : public ::testing::Test {
 protected:
  template <class Object>
  void prepare(Object& mm, const TCubeTiling& tiling = tiling_of()) {
    mm.Init(&tiling);
    mm.SetTensorA(global(a));
    mm.SetTensorB(global(b));
  }

  std::vector<half> a = whole_numbers<half>(kM * kK, 1), b = whole_numbers<half>(kK * kN, 2);
  std::vector<double> expected = plain_product(kM, kN, kK, by_rows(a, kK), by_rows(b, kN));
  std::vector<float> c = std::vector<float>(kM * kN);
};

TEST_F(MatmulTest, CoresShareTransposedFactorsWithATailAndABias) {
  auto bias = whole_numbers<half>(kN, 3);
  run_kernel({.blocks = 2}, [&] {
    const int first = 48 * GetBlockIdx();
    MatmulImpl<Halves, Halves, Floats, Halves> mm;
    prepare(mm);
    mm.SetTail(-1, std::min(48, kN - first));
    mm.SetTensorA(global(a), true);
    mm.SetTensorB(global(b)[first * kK], true);
    mm.SetBias(global(bias)[first]);
    mm.IterateAll(global(c)[first]);
  });
  expected = plain_product(kM, kN, kK, by_columns(a, kM), by_columns(b, kK));
  for (int i = 0; i < kM * kN; ++i) ASSERT_EQ(c[i], expected[i] + bias[i % kN]);
}

TEST_F(MatmulTest, AVectorCoreTakesBlocksInOrderWhetherOrNotTheyRunAhead) {
  for (const bool runs_ahead : {false, true}) {
    c.assign(c.size(), -1);
    run_kernel(kMixed, [&] {
      TPipe pipe;
      Matmul<Halves, Halves, MatmulType<TPosition::VECIN, CubeFormat::ND, float>> mm;
      REGIST_MATMUL_OBJ(&pipe, nullptr, mm);
      prepare(mm);
      const LocalTensor<float> block(TPosition::VECIN, 0, 32 * 32);
      for (int i = 0; runs_ahead ? mm.Iterate<false>() : mm.Iterate(); ++i) {
        const int row = i % 2 * 32, column = i / 2 * 32, width = std::min(32, kN - column);
        mm.GetTensorC(block, 0, true);
        DataCopy(global(c)[row * kN + column], block,
                 DataCopyParams(std::min(32, kM - row), width / 8, 0, (kN - width) / 8));
      }
      mm.End();
    });
    EXPECT_EQ(as_doubles(c), expected);
  }
}

TEST_F(MatmulTest, PartialSumsAndAtomicsBothAdd) {
  run_kernel({}, [&] {
    MatmulImpl<Halves, Halves, Floats> mm;
    TCubeTiling tiling = tiling_of();
    tiling.baseM = 48, tiling.baseN = 80, tiling.singleCoreK = 20;
    prepare(mm, tiling);
    mm.Iterate();
    mm.SetTail(-1, -1, 30);
    mm.SetTensorA(global(a)[20]);
    mm.SetTensorB(global(b)[20 * kN]);
    mm.Iterate(true);
    mm.GetTensorC(global(c));
    prepare(mm);
    mm.IterateAll(global(c), 1);
  });
  for (int i = 0; i < kM * kN; ++i) ASSERT_EQ(c[i], 2 * expected[i]);
}

TEST_F(MatmulTest, ReadsAndWritesStripsAndDequantises) {
  auto left = whole_numbers<int8_t>(32 * 64, 4), right = whole_numbers<int8_t>(64 * 32, 5);
  std::vector<half> result(32 * 32);
  run_kernel({}, [&] {
    MatmulImpl<InGlobal<int8_t, CubeFormat::NZ>, InGlobal<int8_t>, InGlobal<half, CubeFormat::NZ>> mm;
    const TCubeTiling tiling = tiling_of(32, 32, 64);
    mm.Init(&tiling);
    mm.SetTensorA(global(left));
    mm.SetTensorB(global(right));
    mm.SetQuantScalar(raw_bits(0.25F));
    mm.IterateAll(global(result));
  });
  expected = plain_product(
      32, 32, 64, [&](int m, int k) { return left[(k / 32 * 32 + m) * 32 + k % 32]; }, by_rows(right, 32));
  for (int i = 0; i < 32 * 32; ++i)
    ASSERT_EQ(double(result[(i % 32 / 16 * 32 + i / 32) * 16 + i % 16]), expected[i] / 4);
}

constexpr MatmulConfig kFixedShape =
    GetMMConfig<MatmulConfigMode::CONFIG_MDL>(MatmulShapeParams{kM, kN, kK, 32, 32, 16});
constexpr MatmulApiStaticTiling kConstantTiling =
    GetMatmulApiTiling<Halves, Halves, Floats, Floats>(kFixedShape);
constexpr MatmulConfig kConfigs[] = {GetNormalConfig(), GetMDLConfig(), GetIBShareNormConfig(), CFG_MDL};
static_assert(kConfigs[0].doNorm && kConfigs[1].doMultiDataLoad && kConfigs[2].doIBShareNorm &&
              !kConfigs[3].enUnitFlag);
static_assert(ToMatmulConfig(kConstantTiling).doMultiDataLoad && ToMatmulConfig(CFG_NORM).doNorm);

TEST_F(MatmulTest, AConstantTilingNeedsNoneAtRunTime) {
  auto bias = whole_numbers<float>(kN, 3);
  run_kernel({}, [&] {
    MatmulImpl<Halves, Halves, Floats, Floats, kConstantTiling> mm;
    mm.SetSubBlockIdx(0);
    mm.Init(static_cast<const TCubeTiling*>(nullptr));
    mm.SetSingleShape(kM - 1, kN, kK);
    mm.SetTensorA(global(a));
    mm.SetTensorB(global(b));
    mm.SetBias(global(bias));
    mm.ClearBias();
    mm.IterateAll(global(c));
  });
  std::fill(expected.end() - kN, expected.end(), 0);
  EXPECT_EQ(as_doubles(c), expected);
}

TEST_F(MatmulTest, EachGroupHasItsOwnRowsWeightsAndColumnScales) {
  constexpr int kEnds[] = {0, 7, 7, kM};
  auto left = whole_numbers<int8_t>(kM * kK, 4), right = whole_numbers<int8_t>(3 * kK * kN, 5);
  std::vector<uint64_t> scales(3 * kN);
  for (int i = 0; i < 3 * kN; ++i) scales[i] = raw_bits(i % 5 == 0 ? 0.5F : 2.F);
  std::vector<half> result(kM * kN);
  run_kernel({.blocks = 3}, [&] {
    const int group = GetBlockIdx(), first = kEnds[group];
    MatmulImpl<InGlobal<int8_t>, InGlobal<int8_t>, Halves> mm;
    const TCubeTiling tiling = tiling_of();
    mm.Init(&tiling);
    mm.SetSingleShape(kEnds[group + 1] - first, kN, kK);
    mm.SetTensorA(global(left)[first * kK]);
    mm.SetTensorB(global(right)[group * kK * kN]);
    mm.SetQuantVector(global(scales)[group * kN]);
    mm.IterateAll(global(result)[first * kN]);
  });
  for (int group : {0, 2}) {
    expected = plain_product(kM, kN, kK, by_rows(left, kK),
                             [&](int k, int n) { return right[(group * kK + k) * kN + n]; });
    for (int i = kEnds[group] * kN; i < kEnds[group + 1] * kN; ++i)
      ASSERT_EQ(double(result[i]), expected[i] * ((group * kN + i % kN) % 5 == 0 ? 0.5 : 2));
  }
}

TEST_F(MatmulTest, BatchesBroadcastOverInterleavedHeads) {
  constexpr int kHeads = 2, kS = 20, kD = 24;
  run_kernel(kMixed, [&] {
    using Heads = InGlobal<half, CubeFormat::ND, LayoutMode::BSNGD>;
    Matmul<Heads, Heads, InGlobal<float, CubeFormat::ND, LayoutMode::BNGS1S2>> mm;
    TCubeTiling t = tiling_of(kS, kS, kD);
    t.ALayoutInfoN = t.BLayoutInfoN = t.BLayoutInfoG = 1, t.ALayoutInfoG = t.CLayoutInfoG = kHeads;
    t.ALayoutInfoD = t.BLayoutInfoD = kD, t.ALayoutInfoS = t.BLayoutInfoS = kS;
    REGIST_MATMUL_OBJ(nullptr, nullptr, mm, &t);
    mm.SetTensorA(global(a));
    mm.SetTensorB(global(b), true);
    mm.IterateBatch(global(c), kHeads, 1, false);
  });
  for (int head = 0; head < kHeads; ++head) {
    expected = plain_product(
        kS, kS, kD, [&](int s, int d) { return a[(s * kHeads + head) * kD + d]; }, by_columns(b, kD));
    for (int i = 0; i < kS * kS; ++i) ASSERT_EQ(c[head * kS * kS + i], expected[i]);
  }
}

TEST_F(MatmulTest, ACubeCoreIsToldItsBatchSizes) {
  constexpr int kS = 16;
  run_kernel({}, [&] {
    using Batches = InGlobal<half, CubeFormat::ND, LayoutMode::NORMAL>;
    MatmulImpl<Batches, Batches, InGlobal<float, CubeFormat::ND, LayoutMode::NORMAL>> mm;
    prepare(mm, tiling_of(kS, kS, kS));
    mm.SetBatchNum(3, 1);
    mm.IterateBatch(global(c), false, 0, false);
  });
  expected = plain_product(3 * kS, kS, kS, by_rows(a, kS), by_rows(b, kS));
  expected.resize(c.size());
  EXPECT_EQ(as_doubles(c), expected);
}

TEST_F(MatmulTest, BlocksThatRunAheadWaitInTheWorkspace) {
  std::vector<float> workspace(32 * 32);
  run_kernel(kMixed, [&] {
    Matmul<Halves, Halves, MatmulType<TPosition::VECIN, CubeFormat::ND, float>> mm;
    REGIST_MATMUL_OBJ(nullptr, nullptr, mm);
    prepare(mm);
    mm.SetTail(32, 32);
    mm.SetLocalWorkspace(LocalTensor<uint8_t>(TPosition::VECCALC, 0, 4096));
    mm.SetWorkspace(global(workspace));
    mm.Iterate<false>();
    EXPECT_EQ(mm.GetTensorC<false>().GetPhyAddr(), workspace.data());
    mm.End();
  });
  for (int i = 0; i < 32 * 32; ++i) ASSERT_EQ(workspace[i], expected[i / 32 * kN + i % 32]);
}

void load_block_of_a(const LocalTensor<int8_t>& l1, const void* a, int row, int column, int rows, int columns,
                     uint64_t k, uint64_t) {
  GlobalTensor<half> from;
  from.SetGlobalBuffer(static_cast<half*>(const_cast<void*>(a)));
  DataCopy(l1.ReinterpretCast<half>(), from[row * 32 * k + column * 16],
           Nd2NzParams(1, rows, columns, 0, k, round_up(rows, 16), 1, 0));
}

TEST_F(MatmulTest, ACallbackLoadsEachBlock) {
  run_kernel({}, [&] {
    MatmulImpl<Halves, Halves, Floats, Floats, CFG_NORM, MatmulCallBackFunc<nullptr, load_block_of_a>> mm;
    TCubeTiling tiling = tiling_of();
    tiling.Ka = 0;
    prepare(mm, tiling);
    mm.SetUserDefInfo(kK);
    mm.IterateAll(global(c));
  });
  EXPECT_EQ(as_doubles(c), expected);
}

void load_block_from_data(const LocalTensor<int8_t>& l1, const void*, int row, int column, int rows,
                          int columns, uint64_t, uint64_t data) {
  load_block_of_a(l1, reinterpret_cast<const void*>(data), row, column, rows, columns, kK, 0);
}

TEST_F(MatmulTest, ACallbackIsHandedTheKernelsOwnData) {
  const auto other = whole_numbers<half>(kM * kK, 9);
  run_kernel({}, [&] {
    MatmulImpl<Halves, Halves, Floats, Floats, CFG_NORM, MatmulCallBackFunc<nullptr, load_block_from_data>>
        mm;
    prepare(mm);
    mm.SetSelfDefineData(reinterpret_cast<uint64_t>(other.data()));
    mm.IterateAll(global(c));
  });
  EXPECT_EQ(as_doubles(c), plain_product(kM, kN, kK, by_rows(other, kK), by_rows(b, kN)));
}

TEST_F(MatmulTest, TakesAFactorThatIsAlreadyInL1) {
  run_kernel({}, [&] {
    const LocalTensor<half> strips(TPosition::TSCM, 0, 48 * 64);
    DataCopy(strips, global(a), Nd2NzParams(1, kM, kK, 0, kK, 48, 1, 0));
    PipeBarrier<PIPE_ALL>();
    MatmulImpl<MatmulType<TPosition::TSCM, CubeFormat::NZ, half>, Halves, Floats> mm;
    const TCubeTiling tiling = tiling_of();
    mm.Init(&tiling);
    mm.SetTensorA(strips);
    mm.SetTensorB(global(b));
    mm.IterateAll(global(c));
  });
  EXPECT_EQ(as_doubles(c), expected);
}

TEST_F(MatmulTest, VectorCoresQueueTheirOwnFactorsInL1) {
  constexpr int kRows = kM / 2, kRowBytes = kK * sizeof(half);
  for (const bool through_ub : {false, true}) {
    c.assign(c.size(), -1);
    run_kernel({.cubes_per_block = 1, .vectors_per_block = 2}, [&] {
      TPipe pipe;
      Matmul<MatmulType<TPosition::TSCM, CubeFormat::NZ, half>, Halves, Floats> mm;
      const TCubeTiling tiling = tiling_of(kRows);
      REGIST_MATMUL_OBJ(&pipe, nullptr, mm, &tiling);
      const auto mine = global(a)[GetSubBlockIdx() * kRows * kK];
      const Nd2NzParams layout(1, kRows, kK, 0, kK, 32, 1, 0);
      const auto multiply_after = [&](auto&& queue, auto load) {
        pipe.InitBuffer(queue, 1, 32 * 64 * sizeof(half));
        auto strips = queue.template AllocTensor<half>();
        load(strips);
        queue.EnQue(strips);
        mm.SetTensorA(queue.template DeQue<half>());
        mm.SetTensorB(global(b));
        mm.IterateAll(global(c)[GetSubBlockIdx() * kRows * kN]);
        queue.FreeTensor(strips);
      };
      if (!through_ub)
        return multiply_after(TSCM<TPosition::GM, 1>(), [&](auto& to) { DataCopy(to, mine, layout); });
      multiply_after(TSCM<TPosition::VECIN, 1>(), [&](auto& to) {
        const LocalTensor<half> padded_rows(TPosition::VECIN, 0, kRows * 64);
        const DataCopyExtParams rows(kRows, kRowBytes, 0, 0, 0);
        DataCopyPad(padded_rows, mine, rows, {});
        PipeBarrier<PIPE_ALL>();
        DataCopyPad(to, padded_rows, rows, layout);
      });
    });
    EXPECT_EQ(as_doubles(c), expected);
  }
}

void store_block_of_c(const void* c, const LocalTensor<int8_t>& l0c, const void* described, uint64_t,
                      uint64_t) {
  const auto& block = *static_cast<const DataCopyOutParams*>(described);
  const uint16_t rows = block.burstLen / 2;
  GlobalTensor<float> to;
  to.SetGlobalBuffer(static_cast<float*>(const_cast<void*>(c)));
  Fixpipe(to, l0c.ReinterpretCast<float>(),
          FixpipeParamsV220(block.oriNSize, rows, round_up(rows, 16), block.dstStride, false));
}

TEST_F(MatmulTest, CallbacksUseTheCubeForAVectorCore) {
  run_kernel(kMixed, [&] {
    Matmul<Halves, Halves, Floats, Floats, CFG_NORM, MatmulCallBackFunc<store_block_of_c, load_block_of_a>>
        mm;
    REGIST_MATMUL_OBJ(nullptr, nullptr, mm);
    prepare(mm);
    mm.SetUserDefInfo(kK);
    mm.IterateAll(global(c));
  });
  EXPECT_EQ(as_doubles(c), expected);
}

constexpr MatmulConfig kDualMaster = [] {
  MatmulConfig config = CFG_NORM;
  config.enableMixDualMaster = true;
  return config;
}();

TEST_F(MatmulTest, WithTwoMastersBothCoresGoOnAndTheWorkIsDoneOnce) {
  int finished = 0;
  run_kernel(kMixed, [&] {
    Matmul<Halves, Halves, Floats, Floats, kDualMaster> mm;
    REGIST_MATMUL_OBJ(nullptr, nullptr, mm);
    mm.SetTensorA(half(1));
    prepare(mm);
    mm.IterateAll(global(c), 1);
    ++finished;
  });
  EXPECT_EQ(finished, 2);
  EXPECT_EQ(as_doubles(c), expected);
}

TEST_F(MatmulTest, ReportsAddingToAnOutputThatACubeKernelCannotClear) {
  std::byte* memory = allocate_device(0, kM * kN * sizeof(float), Padding::Block);
  GlobalTensor<float> fresh;
  fresh.SetGlobalBuffer(reinterpret_cast<float*>(memory));
  const auto faults = faults_of({}, [&] {
    Fill(fresh, kM * kN, 0.F);
    MatmulImpl<Halves, Halves, Floats> mm;
    prepare(mm);
    mm.IterateAll(fresh, 1);
  });
  free_device(memory);
  ASSERT_EQ(faults.size(), 2);
  EXPECT_TRUE(reports({faults[0]}, Rule::BadParameter, "without vector cores"));
  EXPECT_TRUE(reports({faults[1]}, Rule::Uninitialized));
}

constexpr uint8_t kTilingBytes[sizeof(TCubeTiling)] = {3, 0, 0, 0, 1, 1};
static_assert(convert_from_bytes<TCubeTiling>(kTilingBytes).M == 257);

TEST_F(MatmulTest, NamesWhatIsWrong) {
  const auto faults_after = [&](auto step, uint32_t blocks = 1) {
    return faults_of({.blocks = blocks}, [&] {
      MatmulImpl<Halves, Halves, Floats> mm;
      step(mm);
      mm.IterateAll(global(c));
    });
  };
  TCubeTiling tiling = tiling_of();
  EXPECT_TRUE(reports(faults_after([](auto&) {}), Rule::BadParameter, "given a tiling"));
  EXPECT_TRUE(reports(faults_after([&](auto& mm) { mm.Init(&tiling); }), Rule::BadParameter,
                      "SetTensorA was not called"));
  EXPECT_TRUE(reports(faults_after([&](auto& mm) { prepare(mm), mm.GetTensorC(global(c)); }),
                      Rule::BadParameter, "Iterate"));
  tiling.isBias = 0;
  EXPECT_TRUE(reports(faults_after([&](auto& mm) { prepare(mm, tiling), mm.SetBias(global(c)); }),
                      Rule::BadParameter, "adds no bias"));
  tiling.baseM = tiling.baseN = 256;
  EXPECT_TRUE(reports(faults_after([&](auto& mm) { prepare(mm, tiling); }), Rule::Capacity, "L0C"));
}

}  // namespace
}  // namespace belay::testing
