#include <numeric>

#include "device/kernel_helpers.h"
#include "support/random_kernels.h"

namespace belay::testing {
namespace {

using namespace AscendC;

constexpr double kUntouched = -1;

template <class T>
std::vector<T> counting(size_t count) {
  std::vector<T> all(count);
  for (size_t i = 0; i < count; ++i) all[i] = static_cast<T>(i);
  return all;
}

template <class T>
Values stored(const std::vector<T>& all) {
  PipeBarrier<PIPE_ALL>();
  return {all.begin(), all.end()};
}

TEST(DataCopy, BurstsGoWhereTheirGapsSay) {
  for_trials(20, [](Trial& t) {
    const DataCopyParams params(t.pick(1, 5), t.pick(1, 4), t.pick(0, 3), t.pick(0, 3));
    auto source = counting<int32_t>(300);
    std::vector<int32_t> result(300, kUntouched);
    const auto local = t.make<int32_t>({kUntouched}, 300);
    Values expected(300, kUntouched);
    for (int burst = 0; burst < params.blockCount; ++burst)
      for (int i = 0; i < 8 * params.blockLen; ++i)
        expected[8 * burst * (params.blockLen + params.dstGap) + i] =
            8 * burst * (params.blockLen + params.srcGap) + i;

    DataCopy(local, global(source.data()), params);
    DataCopy(global(result.data()), t.numbered<int32_t>(300), params);
    EXPECT_EQ(values(local, 300), expected);
    EXPECT_EQ(stored(result), expected);
  });
}

TEST(DataCopy, IgnoresEnhancedParametersOutsideL0C) {
  for_trials(1, [](Trial& t) {
    auto source = counting<int32_t>(8);
    const auto local = t.make<int32_t>({kUntouched}, 8);
    DataCopy(local, global(source.data()), DataCopyParams(1, 1, 0, 0), DataCopyEnhancedParams());
    EXPECT_EQ(values(local, 8), stored(source));
  });
}

TEST(DataCopy, RoundsDownToBlocksAndWarns) {
  auto source = counting<float>(16);
  const auto faults = faults_with_tensors([&](LocalTensors& ub) {
    const auto local = ub.make<float>({kUntouched}, 16);
    DataCopy(local, global(source.data()), 11);
    EXPECT_EQ(values(local, 3, 7), (Values{7, kUntouched, kUntouched}));
  });
  ASSERT_TRUE(reports(faults, Rule::PartialBlock, "asked for 44 bytes and copies 32"));
  EXPECT_EQ(faults[0].severity, Severity::Warning);
}

TEST(DataCopyPad, PadsEachRowToItsBlocks) {
  for_trials(40, [](Trial& t) {
    const uint32_t rows = t.pick(1, 4), columns = t.pick(1, 40), src_gap = t.pick(0, 3),
                   dst_gap = t.pick(0, 2);
    const uint32_t left = t.pick(0, 1) * t.pick(0, 16), right = t.pick(left == 0, 16);
    const uint32_t padded = (left + columns + right + 15) / 16 * 16;
    auto source = counting<int16_t>(200);
    const auto local = t.make<int16_t>({kUntouched}, 512);
    Values expected(512, kUntouched);
    for (uint32_t row = 0; row < rows; ++row)
      for (uint32_t i = 0; i < padded; ++i)
        expected[row * (padded + 16 * dst_gap) + i] =
            i - left < columns ? row * (columns + src_gap) + i - left : 999;

    DataCopyPad(local, global(source.data()), DataCopyExtParams(rows, 2 * columns, 2 * src_gap, dst_gap, 0),
                DataCopyPadExtParams<int16_t>(true, left, right, 999));
    EXPECT_EQ(values(local, 512), expected);
  });
}

KERNEL_TEST(DataCopyPad, FillsUnpaddedRowsWithTheirFirstElement) {
  auto source = counting<int32_t>(12);
  const auto local = ub.make<int32_t>();
  DataCopyPad(local, global(source.data()), DataCopyParams(2, 24, 0, 0), DataCopyPadParams());
  EXPECT_EQ(values(local, 16), (Values{0, 1, 2, 3, 4, 5, 0, 0, 6, 7, 8, 9, 10, 11, 6, 6}));
}

KERNEL_TEST(DataCopyPad, TakesItsValueFromSetPadValue) {
  auto source = counting<float>(5);
  const auto local = ub.make<float>();
  SetPadValue(2.5f);
  DataCopyPad(local, global(source.data()), {1, 20, 0, 0, 0}, {false, 1, 1, 0});
  EXPECT_EQ(values(local, 8), (Values{2.5, 0, 1, 2, 3, 4, 2.5, 2.5}));
}

KERNEL_TEST(DataCopyPad, StoresOnlyTheBytesAskedFor) {
  std::vector<int32_t> result(8, kUntouched);
  DataCopyPad(global(result.data()), ub.make<int32_t>({1, 2, 3, 4, 5, 6, 7, 8, 9}),
              DataCopyExtParams(2, 12, 0, 4, 0));
  EXPECT_EQ(stored(result), (Values{1, 2, 3, kUntouched, 9, 1, 2, kUntouched}));
}

TEST(DataCopyPad, RejectsWhatItsFieldsCannotHold) {
  auto source = counting<float>(8);
  const auto faults_in = [&](const DataCopyExtParams& params, uint8_t left) {
    return faults_with_tensors([&](LocalTensors& ub) {
      DataCopyPad(ub.make<float>(), global(source.data()), params, {true, left, 0, 0});
    });
  };
  EXPECT_TRUE(reports(faults_in({1, 32, 0, 0, 0}, 9), Rule::BadParameter, "leftPadding"));
  EXPECT_TRUE(reports(faults_in({1, 1 << 21, 0, 0, 0}, 0), Rule::BadParameter, "blockLen is 2097152"));
  EXPECT_TRUE(faults_in({0, 32, 0, 0, 0}, 0).empty());
}

KERNEL_TEST(DataCopy, TakesSlices) {
  auto source = counting<float>(3 * 87);
  const auto local = ub.make<float>();
  const SliceInfo from[] = {{16, 70, 7, 3, 87}, {0, 2, 1, 1, 3}}, to[] = {{0, 47, 0, 3, 48}, {0, 1, 0, 1, 2}};
  DataCopy(local, global(source.data()), to, from, 2);
  for (int piece = 0; piece < 4; ++piece) {
    const int first = piece / 2 * 2 * 87 + 16 + piece % 2 * 31;
    EXPECT_EQ(values(local, 1, 24 * piece)[0], first);
    EXPECT_EQ(values(local, 1, 24 * piece + 23)[0], first + 23);
  }
}

TEST(DataCopy, TurnsStripsIntoRows) {
  for_trials(1, [](Trial& t) {
    std::vector<int16_t> result(4 * 40, kUntouched);
    DataCopy(global(result.data()), t.numbered<int16_t>(256), Nz2NdParamsFull(1, 4, 32, 1, 5, 40, 1));
    const Values all = stored(result);
    for (int row = 0; row < 4; ++row)
      for (int column = 0; column < 40; ++column) {
        const int source = column / 16 * 80 + row * 16 + column % 16;
        EXPECT_EQ(all[row * 40 + column], column < 32 ? source : kUntouched);
      }
  });
}

TEST(Atomics, EveryCoresStoreCounts) {
  std::vector<float> sums(3000, 1);
  std::vector<int32_t> largest(8, -5);
  run_kernel({.blocks = 16}, [&] {
    LocalTensors ub;
    SetAtomicAdd<float>();
    DataCopyPad(global(sums.data() + 1), ub.make<float>({2}, 3000), DataCopyExtParams(1, 4 * 2999, 0, 0, 0));
    SetAtomicMax<int32_t>();
    DataCopy(global(largest.data()), ub.make<int32_t>({double(GetBlockIdx()), -9}), 8);
    SetAtomicNone();
  });
  EXPECT_EQ(sums[0], 1);
  EXPECT_EQ(std::count(sums.begin(), sums.end(), 33), 2999);
  EXPECT_EQ(largest, (std::vector{15, -5, 15, -5, 15, -5, 15, -5}));
}

TEST(InitOutput, FillsGlobalMemory) {
  std::vector<int16_t> result(5);
  run_kernel({}, [&] { InitOutput<int16_t>(global(result.data())[1], 3, 7); });
  EXPECT_EQ(result, (std::vector<int16_t>{0, 7, 7, 7, 0}));
}

TEST(Handoffs, CoresTakeTurnsInOrder) {
  std::vector<int32_t> log(1 + 12), workspace(64);
  run_kernel({.blocks = 6}, [&] {
    LocalTensors ub;
    const auto flags = global(workspace.data()), shared = global(log.data());
    const auto local = ub.make<int32_t>();
    InitDetermineComputeWorkspace(flags, local);
    for (int round = 0; round < 2; ++round) {
      WaitPreBlock(flags, local);
      shared.SetValue(0, shared.GetValue(0) + 1);
      shared.SetValue(shared.GetValue(0), GetBlockIdx());
      NotifyNextBlock(flags, local);
    }
  });
  EXPECT_EQ(log, (std::vector{12, 0, 1, 2, 3, 4, 5, 0, 1, 2, 3, 4, 5}));
}

TEST(Handoffs, AGroupWaitsForAllOfAnother) {
  std::vector<int32_t> values(2 * 8), sums(2 * 16);
  const auto faults_if_waits = [&](bool waits) {
    // On one thread the faulty kernel's race is no race of the host's.
    return faults_of({.blocks = 4, .threads = waits ? 2U : 1U}, [&] {
      GroupBarrier<PipeMode::MTE3_MODE> barrier(nullptr, 2, 2);
      const int64_t self = GetBlockIdx();
      if (self >= 2) {
        DataCopy(global(values.data())[8 * (self - 2)], LocalTensors().make<int32_t>({double(self)}), 8);
        return barrier.Arrive(self - 2);
      }
      if (waits) barrier.Wait(self);
      global(sums.data())
          .SetValue(16 * self, global(values.data()).GetValue(0) + global(values.data()).GetValue(8));
    });
  };
  EXPECT_TRUE(faults_if_waits(true).empty());
  EXPECT_EQ(sums[0] + sums[16], 10);
  EXPECT_TRUE(reports(faults_if_waits(false), Rule::CoreRace));
}

TEST(Handoffs, AWaitThatNobodyAnswersIsADeadlock) {
  std::vector<int32_t> workspace(64);
  const auto faults_if_set = [&](int32_t event) {
    return faults_of({.blocks = 2}, [&] {
      const auto local = LocalTensors().make<int32_t>();
      GetBlockIdx() == 1 ? IBSet(global(workspace.data()), local, 1, event)
                         : IBWait(global(workspace.data()), local, 1, 0);
    });
  };
  EXPECT_TRUE(faults_if_set(0).empty());
  EXPECT_TRUE(reports(faults_if_set(1), Rule::Deadlock, "a signal from core 1"));
}

#if __NPU_ARCH__ == 3510
constexpr NdDmaConfig kNearest{true};

TEST(NdDma, FollowsAnyStridesAndPadsEitherWay) {
  for_trials(60, [](Trial& t) {
    NdDmaParams<int32_t, 3> params{{}, -7};
    auto& [from, to, size, left, right] = params.loopInfo;
    uint32_t count = 1, padded[3];
    const bool pads = t.pick(0, 1), nearest = t.pick(0, 1);
    for (int i = 0; i < 3; ++i) {
      size[i] = t.pick(1, 9);
      from[i] = std::array{0u, 1u, t.pick(2, 40)}[t.pick(0, 2)];
      left[i] = pads * t.pick(0, 2);
      right[i] = pads * t.pick(0, 2);
      to[i] = count;
      count *= padded[i] = left[i] + size[i] + right[i];
    }
    Values expected(count);
    for (uint32_t at = 0; at < count; ++at) {
      bool is_padding = false;
      for (int i = 0; i < 3; ++i) {
        const int index = int(at / to[i] % padded[i]) - left[i],
                  inside = std::clamp<int>(index, 0, size[i] - 1);
        is_padding |= index != inside;
        expected[at] += inside * from[i];
      }
      if (is_padding && !nearest) expected[at] = -7;
    }
    auto source = counting<int32_t>(1000);
    const auto local = t.make<int32_t>({0}, count);
    nearest ? DataCopy<int32_t, 3, kNearest>(local, global(source.data()), params)
            : DataCopy(local, global(source.data()), params);
    EXPECT_EQ(values(local, count), expected);
  });
}

KERNEL_TEST(LoopMode, RepeatsCompactCopiesUntilReset) {
  auto source = counting<int32_t>(100);
  const auto local = ub.make<int32_t>({kUntouched});
  const auto load = [&](uint32_t at) {
    DataCopyPad<int32_t, PaddingMode::Compact>(local[at], global(source.data()), {2, 12, 4, 0, 0},
                                               {true, 0, 0, 99});
  };
  SetLoopModePara({2, 1, 40, 32, 0, 0}, DataCopyMVType::OUT_TO_UB);
  load(0);
  ResetLoopModePara(DataCopyMVType::OUT_TO_UB);
  load(16);
  EXPECT_EQ(values(local, 25), (Values{0,  1,  2,  4, 5, 6, 99, 99, 10, 11, 12, 14,        15,
                                       16, 99, 99, 0, 1, 2, 4,  5,  6,  99, 99, kUntouched}));
}

TEST(Atomics, ScalarOnesReturnWhatWasThere) {
  uint32_t tickets = 0, seen = 0, winner = 99;
  run_kernel({.blocks = 20}, [&] {
    AtomicAdd(&seen, 1u << AtomicAdd(&tickets, 1u));
    AtomicCas(&winner, 99u, uint32_t(GetBlockIdx()));
  });
  EXPECT_EQ(seen, (1u << 20) - 1);
  EXPECT_LT(winner, 20);
}
#endif

}  // namespace
}  // namespace belay::testing
