// Loops that the compiler's plugin gives a plain copy.

#include <numeric>

#include "device/kernel_helpers.h"
#include "instructions/reg/rounds.h"
#include "reg/helpers.h"

namespace belay::testing {
namespace {

using AscendC::HardEvent, AscendC::LocalTensor, AscendC::TPosition;

constexpr auto kUpdate = PostLiteral::POST_MODE_UPDATE;
constexpr uint32_t kTile = 1024, kTileBytes = kTile * sizeof(int32_t);

// The most rounds that any access was located for at once.
uint64_t plain_rounds;

using Function = void(int32_t* to, int32_t* from, uint32_t count, uint32_t step);

BELAY_API void double_one(int32_t* to, int32_t* from, MaskReg mask, AddrReg offset = {}) {
  RegTensor<int32_t> r;
  LoadAlign(r, from, offset);
  Add(r, r, r, mask);
  StoreAlign(to, r, offset, mask);
}

uint16_t rounds_for(uint32_t count, uint32_t step) { return (count + step - 1) / step; }

void by_index(int32_t* to, int32_t* from, uint32_t count, uint32_t step) {
  for (uint16_t i = 0, rounds = rounds_for(count, step); i < rounds; ++i)
    double_one(to + i * step, from + i * step, UpdateMask<int32_t>(count));
}

void by_address_register(int32_t* to, int32_t* from, uint32_t count, uint32_t step) {
  for (uint16_t i = 0, rounds = rounds_for(count, step); i < rounds; ++i)
    double_one(to, from, UpdateMask<int32_t>(count), CreateAddrReg<int32_t>(i, step));
}

void by_updates(int32_t* to, int32_t* from, uint32_t count, uint32_t step) {
  RegTensor<int32_t> r;
  for (uint16_t i = 0, rounds = rounds_for(count, step); i < rounds; ++i) {
    MaskReg mask = UpdateMask<int32_t>(count);
    LoadAlign<int32_t, kUpdate>(r, from, step);
    Add(r, r, r, mask);
    StoreAlign<int32_t, kUpdate>(to, r, step, mask);
  }
}

void two_at_a_time(int32_t* to, int32_t* from, uint32_t count, uint32_t step) {
  for (uint16_t i = 0, rounds = rounds_for(count, 2 * step); i < rounds; ++i) {
    double_one(to + 2 * i * step, from + 2 * i * step, UpdateMask<int32_t>(count));
    double_one(to + (2 * i + 1) * step, from + (2 * i + 1) * step, UpdateMask<int32_t>(count));
  }
}

struct Doubler {
  uint32_t step;
  uint16_t rounds;

  [[gnu::noinline]] void run(int32_t* to, int32_t* from, uint32_t count) const {
    for (uint16_t i = 0; i < rounds; ++i)
      double_one(to + i * step, from + i * step, UpdateMask<int32_t>(count));
  }
};

void by_members(int32_t* to, int32_t* from, uint32_t count, uint32_t step) {
  Doubler{step, rounds_for(count, step)}.run(to, from, count);
}

void backwards(int32_t* to, int32_t* from, uint32_t count, uint32_t step) {
  for (int at = count - step; at >= 0; at -= 64) double_one(to + at, from + at, CreateMask<int32_t>());
}

int32_t* address(const LocalTensor<int32_t>& tensor) {
  return reinterpret_cast<int32_t*>(tensor.GetPhyAddr());
}

// The tile is loaded from global memory, and another is on its way in just behind it.
template <Function* function>
std::vector<int32_t> doubled(uint32_t count, bool in_place, bool waits = true) {
  alignas(32) static int32_t in[2 * kTile];
  std::iota(in, in + 2 * kTile, 1);
  std::vector<int32_t> out(kTile);
  const uint32_t length = (count + 7) / 8 * 8;
  const LocalTensor<int32_t> ping(TPosition::VECCALC, 0, length), pong(TPosition::VECCALC, 4 * length, kTile);
  const LocalTensor<int32_t> result =
      in_place ? ping : LocalTensor<int32_t>(TPosition::VECCALC, 2 * kTileBytes, length);
  copy(Pipe::MTE2, ping, global(in), 4 * length);
  if (waits) order<HardEvent::MTE2_V>();
  copy(Pipe::MTE2, pong, global(in + kTile), kTileBytes);
  plain_rounds = 0;
  // Calling it by name leaves the tile in global memory.
  function(address(result), address(ping), count, *static_cast<volatile int32_t*>(in + 63));
  order<HardEvent::V_MTE3>();
  copy(Pipe::MTE3, global(out.data()), result, 4 * length);
  EXPECT_EQ(in[0], 1);
  out.resize(count);
  return out;
}

template <Function* function>
void expect_doubling(uint32_t count, uint64_t rounds) {
  std::vector<int32_t> expected(count);
  std::ranges::generate(expected, [next = 0]() mutable { return next += 2; });
  for (const bool in_place : {false, true}) {
    run_kernel({}, [&] { EXPECT_EQ(doubled<function>(count, in_place), expected); });
    EXPECT_EQ(plain_rounds, rounds) << __PRETTY_FUNCTION__;
  }
}

TEST(RegLoops, RunTheirFullRoundsPlainly) {
  for (const auto [count, rounds] : {std::pair(1024, 16), {1000, 15}, {897, 14}, {128, 0}}) {
    expect_doubling<by_index>(count, rounds);
    expect_doubling<by_address_register>(count, rounds);
    expect_doubling<by_updates>(count, rounds);
    expect_doubling<by_members>(count, rounds);
    expect_doubling<two_at_a_time>(count, rounds / 2);
  }
  expect_doubling<backwards>(1024, 16);
}

TEST(RegLoops, AreStillChecked) {
  const auto faults_with = [](uint32_t to, uint32_t to_bytes, uint32_t from, uint32_t step) {
    return faults_of({},
                     [=] { by_index(ub_at<int32_t>(to, to_bytes), ub_at<int32_t>(from, 32), 960, step); });
  };
  EXPECT_TRUE(faults_with(0, 3840, kTileBytes, 64).empty());
  EXPECT_TRUE(reports(faults_with(0, 3616, kTileBytes, 64), Rule::OutOfBounds,
                      "writes UB[3584, 3840), past the end"));
  EXPECT_TRUE(reports(faults_with(0, kTileBytes, kTileBytes, 65), Rule::Misaligned));
  EXPECT_TRUE(reports(faults_with(247 << 10, 1024, 0, 64), Rule::OutOfBounds, "and UB has"));
  EXPECT_TRUE(
      reports(faults_of({}, [] { doubled<by_index>(1000, false, false); }), Rule::PipeRace, "UB[0, 3872)"));
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names.
extern "C" decltype(reg::belay_locate_rounds) __real_belay_locate_rounds;
extern "C" reg::Rounds __wrap_belay_locate_rounds(const char* api, const volatile void* pointer,
                                                  reg::Transfer transfer, int64_t step, uint64_t count) {
  plain_rounds = std::max(plain_rounds, count);
  [[clang::musttail]] return __real_belay_locate_rounds(api, pointer, transfer, step, count);
}
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace belay::testing
