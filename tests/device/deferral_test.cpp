#include <numeric>
#include <random>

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
