#include <atomic>

#include "device/kernel_helpers.h"

namespace belay::testing {
namespace {

using namespace AscendC;

bool on_cube() { return current_core()->id().kind == CoreKind::Cube; }

KernelShape mixed(uint32_t blocks, unsigned threads = 2) {
  return {.blocks = blocks, .cubes_per_block = 1, .vectors_per_block = 2, .threads = threads};
}

TEST(Flags, AWaitIssuedBeforeItsSetHoldsOnlyItsPipe) {
  alignas(64) int32_t x[8] = {41}, y[8] = {};
  run_kernel({}, [&] {
    const LocalTensor<int32_t> tile(TPosition::VECCALC, 0, 8);
    WaitFlag<HardEvent::V_MTE3>(0);
    copy(Pipe::MTE3, global(y), tile, 32);
    WaitFlag<HardEvent::MTE2_V>(0);
    increment(tile, tile, 8);
    SetFlag<HardEvent::V_MTE3>(0);
    copy(Pipe::MTE2, tile, global(x), 32);
    SetFlag<HardEvent::MTE2_V>(0);
  });
  EXPECT_EQ(y[0], 42);
}

TEST(Flags, ThatDoNotPairUpAreReported) {
  EXPECT_TRUE(reports(faults_of({4}, [] { WaitFlag<HardEvent::MTE2_V>(3); }), Rule::Deadlock,
                      "core 0 waits for flag MTE2_V 3 on pipe V, and 3 more"));
  EXPECT_TRUE(
      reports(faults_of({}, [] { SetFlag<HardEvent::V_S>(1); }), Rule::UnpairedFlag, "V_S 1 is still set"));
  EXPECT_TRUE(reports(faults_of({},
                                [] {
                                  for (int i = 0; i < 2; ++i) SetFlag<HardEvent::V_S>(1);
                                  for (int i = 0; i < 2; ++i) WaitFlag<HardEvent::V_S>(1);
                                }),
                      Rule::UnpairedFlag, "set again"));
  EXPECT_TRUE(reports(faults_of({}, [] { SetFlag<HardEvent::V_S>(8); }), Rule::BadParameter, "eventID is 8"));
  EXPECT_TRUE(reports(faults_of({}, [] { Mutex::Unlock<PIPE_V>(0); }), Rule::UnpairedFlag, "has not locked"));
}

TEST(Flags, IdsAreTakenLowestFirst) {
  run_kernel({}, [] {
    TPipe pipe;
    EXPECT_EQ(pipe.AllocEventID<HardEvent::V_S>(), 0);
    EXPECT_EQ(pipe.FetchEventID(HardEvent::V_S), 1);
    EXPECT_EQ(GetTPipePtr()->AllocEventID<HardEvent::V_S>(), 1);
    EXPECT_EQ(pipe.FetchEventID<HardEvent::S_V>(), 0);
    pipe.ReleaseEventID<HardEvent::V_S>(0);
    EXPECT_EQ(pipe.FetchEventID(HardEvent::V_S), 0);
  });
}

TEST(SyncAll, HoldsEveryCoreOnAnyNumberOfThreads) {
  for (const unsigned threads : {1, 2, 5}) {
    std::atomic<int> arrived = 0;
    run_kernel(mixed(28, threads), [&] {
      for (int round = 1; round <= 3; ++round) {
        ++arrived;
        sync_all("SyncAll", true);
        EXPECT_EQ(arrived, 84 * round);
        sync_all("SyncAll", true);
      }
    });
  }
}

TEST(SyncAll, ThatCannotCompleteIsADeadlock) {
  EXPECT_TRUE(reports(faults_of({8},
                                [] {
                                  if (GetBlockIdx() != 5) SyncAll();
                                }),
                      Rule::Deadlock, "all 8 cores"));
  EXPECT_TRUE(reports(faults_of({57}, [] { SyncAll(); }), Rule::Deadlock, "runs 56 at a time"));
}

TEST(CrossCoreFlags, PassTurnsWithinABlock) {
  std::atomic<int> turns[4] = {};
  run_kernel(mixed(4), [&] {
    for (int round = 0; round < 40; ++round) {
      if (!on_cube()) CrossCoreWaitFlag(1);
      const int turn = turns[block_idx]++;
      EXPECT_EQ(turn / 3, round);
      EXPECT_EQ(turn % 3 == 0, on_cube());
      CrossCoreSetFlag<2, PIPE_MTE3>(on_cube() ? 1 : 2);
      if (on_cube()) CrossCoreWaitFlag(2);
    }
  });
}

TEST(CrossCoreFlags, OverflowIsFoundWhoeverRunsFirst) {
  const auto send = [](int count, bool from_cube) {
    return faults_of(mixed(1), [&] {
      for (int i = 0; i < count; ++i)
        on_cube() == from_cube ? CrossCoreSetFlag<2, PIPE_MTE3>(3) : CrossCoreWaitFlag(3);
    });
  };
  for (const bool from_cube : {true, false}) {
    EXPECT_TRUE(send(15, from_cube).empty());
    EXPECT_TRUE(reports(send(16, from_cube), Rule::UnpairedFlag, "16 times"));
  }
}

TEST(CrossCoreFlags, OnThe950AWaitHoldsOnlyItsPipe) {
  run_kernel(mixed(2), [] {
    if (on_cube()) {
      CrossCoreWaitFlag<4, PIPE_FIX>(16);
      CrossCoreSetFlag<4, PIPE_MTE1>(17);
    } else if (GetSubBlockIdx() == 1) {
      CrossCoreWaitFlag<4, PIPE_S>(1);
      CrossCoreSetFlag<4, PIPE_MTE3>(0);
    }
  });
}

TEST(Polling, LetsTheAwaitedCoreRunOnTheSameThread) {
  constexpr int kCores = 48, kLine = 16;
  alignas(64) int32_t flags[(kCores + 1) * kLine] = {};
  flags[kCores * kLine] = 1;
  const auto faults = faults_of({.blocks = kCores, .threads = 1}, [&] {
    const auto next = global(flags)[(GetBlockIdx() + 1) * kLine];
    while (next.GetValue(0) == 0) DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(next);
    const auto own = global(flags)[GetBlockIdx() * kLine];
    own.SetValue(0, next.GetValue(0) + 1);
    DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(own);
  });
  EXPECT_EQ(flags[0], kCores + 1);
}

TEST(Polling, ForAValueThatNeverComesIsADeadlock) {
  struct Collector : LaunchObserver {
    void on_fault(const Core&, const Fault& fault) override { faults.push_back(fault); }
    std::vector<Fault> faults;
  } collector;
  LaunchObserver* const observers[] = {&collector};
  const KernelEntry spin = [](const void*) {
    int32_t flag = 0;
    while (global(&flag).GetValue(0) == 0) {
    }
  };
  const Kernel kernel{"spin", Arch::Dav3510, 0, 1, nullptr, spin, true};
  EXPECT_FALSE(execute(
      {default_chip(kernel.arch), kernel, {4}, nullptr, observers, 2, std::chrono::milliseconds(20)}));
  EXPECT_TRUE(reports(collector.faults, Rule::Deadlock, "global memory"));
}

TEST(Cores, KnowTheirPlace) {
  std::atomic<uint32_t> seen = 0;
  run_kernel(mixed(3), [&] {
    EXPECT_EQ(GetBlockNum(), 3);
    EXPECT_EQ(GetBlockIdx(), block_idx * GetTaskRatio() + GetSubBlockIdx());
    seen |= 1U << (GetBlockIdx() + (on_cube() ? 8 : 0));
  });
  EXPECT_EQ(seen, 0x73fU);
}

}  // namespace
}  // namespace belay::testing
