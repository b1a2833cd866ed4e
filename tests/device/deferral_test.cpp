#include <numeric>
#include <random>
#include <thread>

#include "device/global_memory.h"
#include "device/kernel_helpers.h"

namespace belay::testing {
namespace {

using namespace AscendC;

// Orders the three pipes without the scalar pipe, whose waits would carry out all that is deferred.
void order_pipes() {
  for (int turn = 0; turn < 2; ++turn) {
    order<HardEvent::MTE2_V>();
    order<HardEvent::V_MTE3>();
    order<HardEvent::MTE3_MTE2>();
  }
}

TEST(Deferral, NeverChangesWhatARandomProgramComputes) {
  constexpr uint32_t kUnit = 256, kCount = 16 * kUnit;  // One unit is too small to defer.
  alignas(64) static int32_t memory[2 * kCount];
  for (uint32_t seed = 0; seed < 100; ++seed) {
    std::iota(std::begin(memory), std::end(memory), 0);
    std::vector<int32_t> model_global(memory, memory + kCount), model_local = model_global;
    run_kernel({}, [&] {
      std::mt19937 random(seed);
      const LocalTensor<int32_t> local(TPosition::VECCALC, 0, kCount);
      DataCopy(local, global(memory), kCount);
      uint32_t count = kUnit, last = 0;
      for (int step = 0; step < 40; ++step) {
        order_pipes();
        // Often the last result, whole: that is what can be merged.
        const bool follows_on = random() % 2;
        if (!follows_on) count = kUnit << random() % 4;
        const auto place = [&]() -> uint32_t { return random() % ((kCount - count) / kUnit + 1) * kUnit; };
        const uint32_t from = follows_on ? last : place(), to = last = place();
        const auto kind = random() % 3;
        if (kind == 0) {
          DataCopy(local[to], global(memory)[from], count);
          std::copy_n(&model_global[from], count, &model_local[to]);
        } else if (kind == 1) {
          DataCopy(global(memory)[to], local[from], count);
          std::copy_n(&model_local[from], count, &model_global[to]);
        } else if (to == from || to + count <= from || from + count <= to) {
          Adds(local[to], local[from], step, count);
          for (uint32_t i = 0; i < count; ++i) model_local[to + i] = model_local[from + i] + step;
        }
      }
      order_pipes();
      DataCopy(global(memory)[kCount], local, kCount);
    });
    ASSERT_TRUE(std::equal(model_global.begin(), model_global.end(), memory)) << "seed " << seed;
    ASSERT_TRUE(std::equal(model_local.begin(), model_local.end(), memory + kCount)) << "seed " << seed;
  }
}

// The flags are as long as a tile. The sender dawdles, so that an answer which could overtake it would.
TEST(Deferral, KeepsATileThatAnotherCoreOverwritesOnceToldTo) {
  if (__has_feature(thread_sanitizer)) GTEST_SKIP() << "polling with copies is a data race on the host";
  constexpr uint32_t kCount = 1024;
  alignas(64) static int32_t input[kCount], flags[kCount], output[kCount];
  for (const bool computes_flags : {false, true}) {
    std::ranges::fill(input, 7);
    std::ranges::fill(flags, 0);
    run_kernel({.blocks = 2}, [&] {
      const LocalTensor<int32_t> tile(TPosition::VECCALC, 0, kCount),
          signal(TPosition::VECCALC, sizeof input, kCount);
      if (GetBlockIdx() == 0) {
        DataCopy(tile, global(input), kCount);
        order_pipes();
        computes_flags ? Adds(signal, tile, 1, kCount) : Duplicate(signal, 8, kCount);
        order_pipes();
        DataCopy(global(flags), signal, kCount);
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        order_pipes();
        DataCopy(global(output), tile, kCount);
        return;
      }
      do {
        DataCopy(signal, global(flags), 8);
      } while (signal.GetValue(0) != 8);
      Duplicate(tile, -1, kCount);
      order_pipes();
      DataCopy(global(input), tile, kCount);
    });
    EXPECT_EQ(std::ranges::count(output, 7), kCount);
  }
}

TEST(Deferral, ResultsReachAHugeOutputAtAnyOffset) {
  constexpr uint32_t kCount = 2056, kOffset = 8;
  constexpr uint64_t kBytes = 64 << 20;
  alignas(64) static int32_t input[kCount];
  std::iota(std::begin(input), std::end(input), 0);
  auto* output = reinterpret_cast<int32_t*>(allocate_global(kBytes, kBytes, 0));
  run_kernel({}, [&] {
    const LocalTensor<int32_t> local(TPosition::VECCALC, 0, kCount);
    DataCopy(local, global(input), kCount);
    for (uint32_t turn = 0; turn < 2; ++turn) {
      order_pipes();
      Adds(local, local, 5, kCount);
      order_pipes();
      DataCopy(global(output)[kOffset + turn * kCount], local, kCount);
    }
  });
  for (uint32_t i = 0; i < 2 * kCount; ++i)
    ASSERT_EQ(output[kOffset + i], i % kCount + (i < kCount ? 5 : 10));
  free_global(output, Reuse::AtOnce);
}

}  // namespace
}  // namespace belay::testing
