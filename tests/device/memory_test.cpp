#include <numeric>

#include "device/global_memory.h"
#include "device/kernel_helpers.h"

namespace belay::testing {
namespace {

using namespace AscendC;

TEST(Queues, CarryTilesThroughEveryCore) {
  constexpr uint32_t kTile = 1024, kTiles = 5, kBlocks = 100;
  alignas(64) static int32_t x[kTile * kTiles * kBlocks], y[kTile * kTiles * kBlocks];
  std::iota(std::begin(x), std::end(x), 0);
  run_kernel({kBlocks}, [&] {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> in;
    TQue<TPosition::VECOUT, 1> out;
    pipe.InitBuffer(in, 2, kTile * 4);
    pipe.InitBuffer(out, 2, kTile * 4);
    for (uint32_t tile = 0; tile < kTiles; ++tile) {
      const int64_t start = (GetBlockIdx() * kTiles + tile) * kTile;
      auto a = in.AllocTensor<int32_t>();
      copy(Pipe::MTE2, a, global(x)[start], kTile * 4);
      in.EnQue(a);
      a = in.DeQue<int32_t>();
      auto b = out.AllocTensor<int32_t>();
      increment(b, a, kTile);
      out.EnQue(b);
      in.FreeTensor(a);
      b = out.DeQue<int32_t>();
      copy(Pipe::MTE3, global(y)[start], b, kTile * 4);
      out.FreeTensor(b);
    }
  });
  for (size_t i = 0; i < std::size(y); ++i) ASSERT_EQ(y[i], x[i] + 1) << i;
}

std::vector<Fault> with_queue(void (*use)(TQue<TPosition::VECIN, 1>&)) {
  return faults_of({}, [&] {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, 2, 64);
    use(queue);
  });
}

TEST(Queues, ReportMisuse) {
  EXPECT_TRUE(reports(with_queue([](auto& q) { q.template DeQue<float>(); }), Rule::QueueMisuse, "empty"));
  EXPECT_TRUE(reports(with_queue([](auto& q) {
                        for (int i = 0; i < 3; ++i) q.template AllocTensor<float>();
                      }),
                      Rule::QueueMisuse, "all 2 buffers"));
  EXPECT_TRUE(reports(with_queue([](auto& q) {
                        auto tensor = q.template AllocTensor<float>();
                        q.FreeTensor(tensor);
                        q.FreeTensor(tensor);
                      }),
                      Rule::QueueMisuse, "already freed"));
  EXPECT_TRUE(reports(with_queue([](auto& q) {
                        for (int i = 0; i < 2; ++i) q.EnQue(q.template AllocTensor<float>());
                      }),
                      Rule::QueueMisuse, "depth is 1"));
  EXPECT_TRUE(reports(faults_of({}, [] { TQue<TPosition::VECIN, 1>().AllocTensor<float>(); }),
                      Rule::QueueMisuse, "InitBuffer"));
  EXPECT_TRUE(reports(faults_of({}, [] { TBuf<>().Get<float>(); }), Rule::QueueMisuse, "InitBuffer"));
}

TEST(Buffers, ThatExceedTheMemoryAreListed) {
  const auto faults = faults_of({}, [] {
    TPipe pipe;
    TBuf<> first, second;
    pipe.InitBuffer(first, 200 * 1024);
    pipe.InitBuffer(second, 48 * 1024 + 1);
  });
  ASSERT_TRUE(reports(faults, Rule::Capacity, "brings UB to 253984 bytes"));
  ASSERT_EQ(faults[0].notes.size(), 1U);
  EXPECT_EQ(faults[0].notes[0].message, "TBuf of 204800 bytes");
}

TEST(Buffers, FollowEachOtherInWholeBlocksAndStartAgainAfterReset) {
  run_kernel({}, [] {
    const auto offset = [](const auto& buffer) {
      return static_cast<uint32_t>(buffer.template Get<uint8_t>().GetPhyAddr());
    };
    TPipe pipe;
    TBuf<> a, b, c;
    TBufPool<TPosition::VECCALC> pool, twin;
    pipe.InitBuffer(a, 33);
    pipe.InitBufPool(pool, 256);
    pipe.InitBufPool(twin, 128, pool);
    pool.InitBuffer(b, 32);
    twin.InitBuffer(c, 32);
    EXPECT_EQ(a.Get<float>().GetSize(), 16U);
    EXPECT_EQ(offset(b), 64U);
    EXPECT_EQ(offset(c), 64U);
    LocalTensor<uint8_t> rest;
    PopStackBuffer<uint8_t, TPosition::LCM>(rest);
    EXPECT_EQ(rest.GetSize(), TOTAL_UB_SIZE - 320);
    pipe.Reset();
    pipe.InitBuffer(b, TOTAL_UB_SIZE);
    EXPECT_EQ(offset(b), 0U);
  });
}

TEST(Buffers, HoldPoisonWhateverTheLastCoreWrote) {
  run_kernel({.blocks = 8, .threads = 1}, [] {
    auto* word = reinterpret_cast<int32_t*>(LocalMemAllocator<>().Alloc<int32_t, 8>().GetPhyAddr());
    EXPECT_EQ(*word, -1);
    *word = 7;
  });
}

TEST(Buffers, StaticArraysKeepTheirPlaceAndTakeFromTheRest) {
  run_kernel({}, [] {
    static const char first = 0, second = 0;
    std::byte* place = reserve_static("array", Space::UB, &first, 100);
    EXPECT_EQ(reserve_static("array", Space::UB, &second, 32) + 32, place);
    EXPECT_EQ(reserve_static("array", Space::UB, &first, 100), place);
    EXPECT_EQ(unreserved_local("array", Space::UB).bytes, TOTAL_UB_SIZE - 160);
  });
}

TEST(Allocations, TakeAWriteThatEndsInTheirPaddingAndReportIt) {
  auto* output = reinterpret_cast<int32_t*>(allocate_global(7 * sizeof(int32_t), kBlockBytes, 0));
  const auto faults = faults_of({}, [&] {
    const LocalTensor<int32_t> block(TPosition::VECCALC, 0, 8);
    Duplicate(block, 5, 8);
    order<HardEvent::V_MTE3>();
    DataCopy(global(output), block, 8);
  });
  EXPECT_TRUE(reports(faults, Rule::OutOfBounds, "4 bytes past the end"));
  EXPECT_EQ(output[6], 5);
  free_global(output, Reuse::AtOnce);
}

TEST(Tensors, WithoutMemoryAreNamedAsSuch) {
  const auto faults = faults_of({}, [] { Duplicate(LocalTensor<float>(), 0.0F, 8); });
  EXPECT_TRUE(reports(faults, Rule::BadParameter, "dst is a tensor that was never given memory"));
}

TEST(Tensors, ReadAndWriteScalarsOfAnyWidth) {
  run_kernel({}, [] {
    LocalTensor<uint8_t> bytes(TPosition::VECCALC, 64, 32);
    const auto nibbles = bytes.ReinterpretCast<int4b_t>();
    EXPECT_EQ(nibbles.GetSize(), 64U);
    nibbles.SetValue(2, -3);
    nibbles.SetValue(3, 5);
    EXPECT_EQ(bytes.GetValue(1), 0x5d);
    EXPECT_EQ(static_cast<int>(nibbles.GetValue(2)), -3);
    bytes[8](1) = 9;
    EXPECT_EQ(bytes[16][-8].GetValue(1), 9);
  });
}

// Each case changes a side of a copy that was put off, in a way that needs it carried out first.
class DeferredCopy : public ::testing::Test {
 protected:
  static constexpr uint32_t kCount = 2048, kBytes = kCount * 4;

  void SetUp() override { std::iota(std::begin(x), std::end(x), 0); }

  void load_then_store(const std::function<void(const LocalTensor<int32_t>&)>& between) {
    run_kernel({}, [&] {
      const LocalTensor<int32_t> tile(TPosition::VECCALC, 0, 2 * kCount);
      copy(Pipe::MTE2, tile, global(x), kBytes);
      between(tile);
      order<HardEvent::MTE2_MTE3>();
      copy(Pipe::MTE3, global(y), tile, kBytes);
    });
  }

  alignas(64) int32_t x[kCount];
  alignas(64) int32_t y[kCount];
};

TEST_F(DeferredCopy, SurvivesAnInstructionWritingItsSource) {
  load_then_store([&](const auto& tile) {
    order<HardEvent::MTE2_V>();
    increment(tile[kCount], tile, kCount);
    order<HardEvent::V_MTE3>();
    copy(Pipe::MTE3, global(x), tile[kCount], kBytes);
  });
  EXPECT_EQ(x[5], 6);
  EXPECT_EQ(y[5], 5);
}

TEST_F(DeferredCopy, SurvivesAPlainStoreToItsSource) {
  load_then_store([&](const auto&) {
    order<HardEvent::MTE2_S>();
    x[5] = -7;
  });
  EXPECT_EQ(y[5], 5);
}

TEST_F(DeferredCopy, KeepsWhatAPartialOverwriteLeaves) {
  for (const uint32_t start : {0U, 512U}) {
    load_then_store([&](const auto& tile) {
      order<HardEvent::MTE2_V>();
      increment(tile[start], tile[start], 1024);
      order<HardEvent::V_MTE3>();
    });
    for (uint32_t i = 0; i < kCount; ++i) ASSERT_EQ(y[i], x[i] + (i - start < 1024)) << i;
  }
}

TEST_F(DeferredCopy, IsSeenThroughARawPointer) {
  load_then_store([&](const auto& tile) {
    order<HardEvent::MTE2_V>();
    EXPECT_EQ(reinterpret_cast<int32_t*>(tile.GetPhyAddr())[9], 9);
  });
}

}  // namespace
}  // namespace belay::testing
