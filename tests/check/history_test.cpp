#include <malloc.h>

#include <cstring>
#include <map>
#include <random>
#include <set>

#include "check/byte_set.h"
#include "device/kernel_helpers.h"

namespace belay::testing {
namespace {

using namespace AscendC;

TEST(ByteSet, AgreesWithAFlagForEachByte) {
  constexpr size_t kBytes = 600'000;
  std::vector<std::byte> memory(kBytes);
  std::vector<char> flags(kBytes);
  ByteSet set;
  std::mt19937 random(1);
  for (int step = 0; step < 3000; ++step) {
    const size_t size = random() % (1U << random() % 20), begin = random() % (kBytes - size);
    const Extent range{&memory[begin], &memory[begin] + size};
    const auto first = [&](char flag) {
      const auto* found = static_cast<const char*>(std::memchr(&flags[begin], flag, size));
      return found ? &memory[found - flags.data()] : range.end;
    };
    ASSERT_EQ(set.first_present(range), first(true));
    ASSERT_EQ(set.first_absent(range), first(false));
    const bool adds = random() % 2;
    adds ? set.add(range) : set.remove(range);
    std::memset(&flags[begin], adds, size);
  }
  set.clear();
  EXPECT_FALSE(set.intersects({memory.data(), memory.data() + kBytes}));
}

int64_t heap_bytes() {
  const struct mallinfo heap = mallinfo();
  return int64_t{heap.uordblks} + heap.hblkhd;
}

// Rows are visited in a scattered order, so that they do not merge, and the cores keep meeting.
int64_t heap_after(uint32_t tiles) {
  constexpr uint32_t kRows = 1024, kRow = 16;
  static std::vector<int32_t> x(2 * kRows * kRow), y(x.size());
  int64_t bytes = 0;
  run_kernel({.blocks = 2, .threads = 1}, [&] {
    const LocalTensor<int32_t> row(TPosition::VECCALC, 0, kRow);
    for (uint32_t i = 0; i < tiles; ++i) {
      const uint64_t at = (GetBlockIdx() * kRows + i * i % kRows) * kRow;
      copy(Pipe::MTE2, row, global(x.data())[at], kRow * sizeof(int32_t));
      order<HardEvent::MTE2_V>();
      increment(row, row, kRow);
      order<HardEvent::V_MTE3>();
      copy(Pipe::MTE3, global(y.data())[at], row, kRow * sizeof(int32_t));
      order<HardEvent::MTE3_MTE2>();
      if (i % 100 != 0) continue;
      CrossCoreSetFlag<0, PIPE_MTE3>(0);
      CrossCoreWaitFlag(0);
      bytes = std::max(bytes, heap_bytes());
    }
  });
  return bytes;
}

TEST(History, StaysFlatAtTenTimesTheInstructions) {
  const int64_t before = heap_after(10'000);
  EXPECT_LT(heap_after(100'000) - before, 256 << 10);
}

TEST(History, StaysFlatAtTenTimesTheLaunches) {
  for (int launch = 0; launch < 100; ++launch) heap_after(10);
  const int64_t before = heap_bytes();
  for (int launch = 0; launch < 1000; ++launch) heap_after(10);
  EXPECT_LT(heap_bytes() - before, 64 << 10);
}

TEST(History, TakesAFewBytesForEachBlockThatDoesAsTheOneBefore) {
  constexpr uint32_t kBlocks = 10'000, kBlock = 8;
  std::vector<int32_t> x(kBlocks * kBlock), y(x.size());
  int64_t growth = 0;
  run_kernel({.blocks = kBlocks, .threads = 1}, [&] {
    const LocalTensor<int32_t> tile(TPosition::VECCALC, 0, kBlock);
    DataCopy(tile, global(x.data())[GetBlockIdx() * kBlock], kBlock);
    PipeBarrier<PIPE_ALL>();
    DataCopy(global(y.data())[GetBlockIdx() * kBlock], tile, kBlock);
    if (GetBlockIdx() == 1 || GetBlockIdx() == kBlocks - 1) growth = heap_bytes() - growth;
  });
  EXPECT_LT(growth, 64 * kBlocks);
}

TEST(History, TellsWhetherCoresThatTakeTilesInTurnMeet) {
  constexpr uint32_t kCores = 4, kTurns = 5, kBlock = 8;
  alignas(64) static int32_t memory[256 * kBlock];
  int races = 0;
  for (uint32_t seed = 0; seed < 200; ++seed) {
    // In blocks. One core may have a step, a length or a start of its own.
    std::mt19937 random(seed);
    std::array<std::array<uint32_t, 3>, kCores> plans;
    const uint32_t period = 2 * kCores + random() % 3;
    for (uint32_t core = 0; core < kCores; ++core) plans[core] = {2 * core, period, 2};
    plans[random() % kCores][random() % 3] += std::array{0U, 1U, period}[random() % 3];

    std::map<uint32_t, std::set<uint32_t>> writers;
    for (uint32_t core = 0; core < kCores; ++core) {
      const auto [start, step, length] = plans[core];
      for (uint32_t i = 0; i < kTurns * length; ++i)
        writers[start + i / length * step + i % length].insert(core);
    }
    const bool meet = std::ranges::any_of(writers, [](const auto& block) { return block.second.size() > 1; });
    races += meet;

    const auto faults = faults_of({.blocks = kCores, .threads = 1}, [&] {
      const auto [start, step, length] = plans[GetBlockIdx()];
      const LocalTensor<int32_t> tile(TPosition::VECCALC, 0, length * kBlock);
      Duplicate(tile, 1, length * kBlock);
      for (uint32_t turn = 0; turn < kTurns; ++turn) {
        PipeBarrier<PIPE_ALL>();
        DataCopy(global(memory)[(start + turn * step) * kBlock], tile, length * kBlock);
      }
    });
    EXPECT_TRUE(meet ? reports(faults, Rule::CoreRace) : ::testing::AssertionResult(faults.empty()))
        << "seed " << seed;
  }
  EXPECT_GT(races, 40);
  EXPECT_LT(races, 160);
}

TEST(History, TellsWhetherManyBlocksMeet) {
  constexpr uint32_t kBlocks = 200, kBlock = 8;
  alignas(64) static int32_t memory[1024 * kBlock];
  int races = 0;
  for (uint32_t seed = 0; seed < 200; ++seed) {
    // Each reads one stretch and writes another, in units of kBlock. One may stray.
    std::mt19937 random(seed);
    const int32_t pitch = std::array{2, 3, -2}[random() % 3],
                  read_offset = std::array{0, 0, 1, 2}[random() % 4];
    const uint32_t stray = random() % (2 * kBlocks), length = 1 + random() % 2;
    const auto read_at = [&](int32_t block) { return (pitch < 0 ? 500 : 0) + block * pitch + read_offset; };
    const auto write_at = [&](uint32_t block) { return read_at(block) - read_offset + (block == stray); };

    std::map<int32_t, std::set<uint32_t>> users;
    std::set<int32_t> written;
    for (uint32_t block = 0; block < kBlocks; ++block) {
      for (uint32_t unit = 0; unit < length; ++unit) {
        users[read_at(block) + unit].insert(block);
        users[*written.insert(write_at(block) + unit).first].insert(block);
      }
    }
    const bool meet = std::ranges::any_of(written, [&](int32_t unit) { return users[unit].size() > 1; });
    races += meet;

    const auto faults = faults_of({.blocks = kBlocks, .threads = meet ? 1U : 2U}, [&] {
      const LocalTensor<int32_t> tile(TPosition::VECCALC, 0, length * kBlock);
      DataCopy(tile, global(memory)[read_at(GetBlockIdx()) * kBlock], length * kBlock);
      PipeBarrier<PIPE_ALL>();
      DataCopy(global(memory)[write_at(GetBlockIdx()) * kBlock], tile, length * kBlock);
    });
    EXPECT_TRUE(meet ? reports(faults, Rule::CoreRace) : ::testing::AssertionResult(faults.empty()))
        << "seed " << seed;
  }
  EXPECT_GT(races, 40);
  EXPECT_LT(races, 160);
}

TEST(History, FindsARaceAmongHundredsOfAccessesInFlight) {
  constexpr uint32_t kRows = 900;
  std::vector<int32_t> x(8);
  const auto faults_with = [&](uint32_t last_row) {
    return faults_of({}, [&] {
      const LocalTensor<int32_t> rows(TPosition::VECCALC, 0, 16 * kRows);
      for (uint32_t row = 0; row < kRows; ++row) copy(Pipe::MTE2, rows[16 * row], global(x.data()), 32);
      copy(Pipe::MTE2, rows[8 * last_row], global(x.data()), 32);
    });
  };
  EXPECT_TRUE(faults_with(7).empty());
  EXPECT_TRUE(reports(faults_with(6), Rule::PipeRace, "UB[192, 224)"));
}

}  // namespace
}  // namespace belay::testing
