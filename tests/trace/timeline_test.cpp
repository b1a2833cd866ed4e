#include "device/kernel_helpers.h"
#include "support/test_launch.h"
#include "trace/launch_tracer.h"
#include "trace/trace.h"

namespace belay::testing {
namespace {

using namespace AscendC;

constexpr uint32_t kTile = 1024, kTileBytes = kTile * sizeof(int32_t);

LaunchTimeline timeline_of(const KernelShape& shape, uint64_t most_spans, const std::function<void()>& body) {
  TestLaunch test(shape, body);
  LaunchTracer tracer(test.launch(), most_spans);
  test.run({&tracer});
  return tracer.timeline();
}

void load_and_compute(uint8_t buffers, uint64_t tiles) {
  static std::vector<int32_t> x(kTile);
  TPipe pipe;
  TQue<TPosition::VECIN, 1> queue;
  pipe.InitBuffer(queue, buffers, kTileBytes);
  for (uint64_t i = 0; i < tiles; ++i) {
    LocalTensor<int32_t> tile = queue.AllocTensor<int32_t>();
    copy(Pipe::MTE2, tile, global(x.data()), kTileBytes);
    queue.EnQue(tile);
    tile = queue.DeQue<int32_t>();
    increment(tile, tile, kTile);
    queue.FreeTensor(tile);
  }
}

Cycles overlap_of_copy_and_compute(const LaunchTimeline& timeline) {
  Cycles total = 0;
  for (const Span& copy : timeline.cores[0].spans) {
    for (const Span& compute : timeline.cores[0].spans) {
      if (copy.is_wait || compute.is_wait || copy.pipe != Pipe::MTE2 || compute.pipe != Pipe::V) continue;
      const Cycles start = std::max(copy.start, compute.start);
      total += std::max(start, std::min(copy.end(), compute.end())) - start;
    }
  }
  return total;
}

TEST(Timeline, DoubleBufferingOverlapsCopyWithComputeAndSingleBufferingDoesNot) {
  const LaunchTimeline single = timeline_of({}, 1000, [] { load_and_compute(1, 8); });
  const LaunchTimeline twice = timeline_of({}, 1000, [] { load_and_compute(2, 8); });
  EXPECT_EQ(overlap_of_copy_and_compute(single), 0);
  // All but the last tile's arithmetic hides behind the next copy.
  EXPECT_EQ(overlap_of_copy_and_compute(twice), twice.usage.busy[int(Pipe::V)] / 8 * 7);
  EXPECT_LT(twice.duration, single.duration);
}

TEST(Timeline, CountsStayExactWhenSpansAreLeftOut) {
  const LaunchTimeline timeline =
      timeline_of({.blocks = 2}, 128, [] { load_and_compute(2, GetBlockIdx() ? 100 : 300); });
  EXPECT_EQ(timeline.cores[0].spans.size() + timeline.cores[1].spans.size(), 128);
  EXPECT_GT(timeline.omitted_spans, 0);
  EXPECT_EQ(timeline.usage.instructions, 800);
  EXPECT_EQ(timeline.usage.global_bytes_read, 400 * kTileBytes);
  EXPECT_EQ(timeline.usage.global_bytes_written, 0);
  EXPECT_EQ(timeline.usage.peak_local_bytes[int(Space::UB)], 2 * kTileBytes);
  EXPECT_DOUBLE_EQ(timeline.balance, 2.0 / 3);
}

TEST(Timeline, ABarrierHoldsEveryCoreUntilTheSlowestArrives) {
  const LaunchTimeline timeline = timeline_of({.blocks = 3}, 1000, [] {
    load_and_compute(2, 1 + GetBlockIdx());
    SyncAll();
  });
  for (const CoreTimeline& core : timeline.cores) EXPECT_EQ(core.duration, timeline.duration);
}

TEST(Timeline, BlocksBeyondTheChipsCoresTakeTurns) {
  const auto duration = [](uint32_t blocks) {
    return timeline_of({.blocks = blocks}, 0, [] { load_and_compute(1, 1); }).duration;
  };
  EXPECT_EQ(duration(49), 2 * duration(48));
}

TEST(Trace, ManyLaunchesStayWithinTheBound) {
  Trace trace;
  uint64_t kept = 0;
  for (int launch = 0; launch < 40; ++launch) {
    LaunchTimeline timeline{"long", 1, {{"core 0"}}};
    timeline.cores[0].spans.resize(trace.allowance(), {"Add", nullptr, 0, 1, 0, Pipe::V, false});
    kept += trace.allowance();
    trace.add(timeline);
  }
  EXPECT_LE(kept, Trace::kMostSpans);
  EXPECT_NE(trace.summary().find("40 launches"), std::string::npos);
}

}  // namespace
}  // namespace belay::testing
