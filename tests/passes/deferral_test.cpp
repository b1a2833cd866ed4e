// Register code reads a tile in global memory while its copy is put off. No kernel may be able to tell.

#include <algorithm>
#include <random>

#include "device/core.h"
#include "kernel_operator.h"
#include "support/test_launch.h"

namespace belay::testing {
namespace {

using namespace AscendC;

constexpr uint32_t kLanes = 64, kTile = 1024, kLength = 4 * kTile;

struct alignas(64) Words : std::array<uint32_t, kLength> {};

LocalTensor<uint32_t> ub() { return {TPosition::VECCALC, 0, kLength}; }
BELAY_API uint32_t* address() { return reinterpret_cast<uint32_t*>(ub().GetPhyAddr()); }

GlobalTensor<uint32_t> global(Words& words) {
  GlobalTensor<uint32_t> tensor;
  tensor.SetGlobalBuffer(words.data());
  return tensor;
}

bool first_tile_is_put_off() {
  const Extent memory = current_core()->memory(Space::UB);
  return current_core()->deferred_copies().whereabouts(memory.begin, memory).second != memory.begin;
}

void run_unobserved(const std::function<void()>& body) { TestLaunch({}, body).run({}); }

[[gnu::noinline]] void increment(uint32_t* to, uint32_t* from, uint32_t count) {
  Reg::RegTensor<uint32_t> r;
  Reg::MaskReg mask = Reg::UpdateMask<uint32_t>(count);
  Reg::LoadAlign(r, from);
  Reg::Adds(r, r, 1, mask);
  Reg::StoreAlign(to, r, mask);
}

[[gnu::noinline]] void gather_every_other(uint32_t* to, uint32_t* from) {
  Reg::RegTensor<uint32_t> r, index;
  Reg::MaskReg all;
  Reg::Arange(reinterpret_cast<Reg::RegTensor<int32_t>&>(index), 0);
  Reg::Add(index, index, index, all);
  Reg::Gather(r, from, index, all);
  Reg::StoreAlign(to, r, all);
}

TEST(Deferral, OutlastsAPointerThatOnlyRegistersUse) {
  Words in{{5}};
  run_unobserved([&] {
    DataCopy(ub(), global(in), kTile);
    asc_vf_call<increment>(address() + kTile, address(), kLanes);
    EXPECT_TRUE(first_tile_is_put_off());
    EXPECT_EQ(ub().GetValue(kTile), 6);
  });
}

TEST(Deferral, LeavesNothingInUbForTheNextCore) {
  Words in{{5}};
  run_unobserved([&] {
    const LocalTensor<uint32_t> tile(TPosition::VECCALC, 0, kTile);
    DataCopy(tile, global(in), kTile);
    auto* const data = reinterpret_cast<uint32_t*>(tile.GetPhyAddr());
    increment(data, data, kLanes);
  });
  run_unobserved([] { EXPECT_EQ(ub().GetValue(0), ~0U); });
}

[[gnu::noinline]] uint32_t read_plainly(const uint32_t* pointer, uint32_t index) { return pointer[index]; }

TEST(Deferral, EndsForAPointerThatIsReadOrKept) {
  Words in{{5, 6}};
  static uint32_t* volatile kept;
  for (const bool keeps : {false, true}) {
    run_unobserved([&] {
      DataCopy(ub(), global(in), kTile);
      if (keeps) kept = address();
      EXPECT_EQ(keeps ? kept[1] : read_plainly(address(), in[2] + 1), 6);
    });
  }
}

TEST(Deferral, NeverShowsInRandomPrograms) {
  for (uint32_t seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    Words in, out, model;
    std::ranges::generate(in, std::ref(random));
    model = in;
    const auto place_for = [&](uint32_t count) -> uint32_t { return random() % (kLength - count) / 8 * 8; };
    run_unobserved([&] {
      DataCopy(ub(), global(in), kLength);
      for (int step = 0; step < 40; ++step) {
        const uint32_t kind = random() % 16, reach = kind < 5 ? kTile : 2 * kLanes;
        const uint32_t to = place_for(reach), from = place_for(reach);
        const Words before = model;
        if (kind < 4) {
          DataCopy(ub()[to], global(in)[from], kTile);
          std::copy_n(&in[from], kTile, &model[to]);
        } else if (kind == 4) {
          Adds(ub()[to].ReinterpretCast<int32_t>(), ub()[to].ReinterpretCast<int32_t>(), 3, kTile);
          for (uint32_t i = 0; i < kTile; ++i) model[to + i] += 3;
        } else if (kind == 5) {
          ub().SetValue(from, model[from] = step);
        } else if (kind == 6) {
          gather_every_other(address() + to, address() + from);
          for (uint32_t i = 0; i < kLanes; ++i) model[to + i] = before[from + 2 * i];
        } else {
          // Taking an address again would hide a window that was left open.
          uint32_t* const base = address();
          const uint32_t count = kind == 7 ? 20 : kLanes;
          increment(base + to, base + from, count);
          for (uint32_t i = 0; i < count; ++i) model[to + i] = before[from + i] + 1;
          if (kind != 8) continue;
          ub().SetValue(from, model[from] = step);
          const uint32_t next = model[from] + 1;
          increment(base + to, base + from, 1);
          model[to] = next;
        }
      }
      DataCopy(global(out), ub(), kLength);
    });
    ASSERT_TRUE(out == model) << "seed " << seed;
  }
}

}  // namespace
}  // namespace belay::testing
