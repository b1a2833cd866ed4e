// Each function here is compiled into steps. With checks on and off it must give what it gives on fibers,
// where it runs as it is written.

#include <algorithm>
#include <numeric>
#include <random>

#include "belay/device/local_array.h"
#include "device/global_memory.h"
#include "device/launch.h"
#include "simt_api/asc_simt.h"
#include "simt_api/cooperative_groups.h"
#include "support/run_kernel.h"

namespace belay::testing {
namespace {

using Function = void (*)(uint32_t* out, const uint32_t* in, uint32_t count);
using Values = std::vector<uint32_t>;

constexpr uint32_t kBlocks = 3, kElements = 8192;

uint32_t rank() { return simt::thread_rank(); }
uint32_t global_rank() { return blockIdx.x * simt::thread_count() + rank(); }
uint32_t all_threads() { return gridDim.x * simt::thread_count(); }

void run_unchecked(const std::function<void()>& body) {
  const KernelEntry entry = [](const void* f) { (*static_cast<const std::function<void()>*>(f))(); };
  const Kernel kernel{"unchecked", Arch::Dav3510, 0, 1, entry, entry, true};
  EXPECT_TRUE(execute({default_chip(kernel.arch), kernel, {kBlocks}, &body, {}, 2}));
}

class Steps : public ::testing::Test {
 protected:
  Steps() {
    std::mt19937 random(1);
    std::generate_n(in_, kElements, [&] { return random() % 1000; });
  }
  ~Steps() override {
    free_global(in_, Reuse::AtOnce);
    free_global(out_, Reuse::AtOnce);
  }

  template <Function function>
  Values run(dim3 shape, uint32_t count) {
    const auto stepped = [&] { asc_vf_call<function>(shape, out_, in_, count); };
    const Values checked = result_of([&] { run_kernel({.blocks = kBlocks}, stepped); });
    EXPECT_EQ(result_of([&] { run_unchecked(stepped); }), checked);
    return checked;
  }

  template <Function function>
  void expect_as_written() {
    for (const dim3 shape : {dim3(1), dim3(33), dim3(256), dim3(7, 5, 3), dim3(32, 4)}) {
      for (const uint32_t count : {0U, 1U, 100U, 2049U}) {
        const Values expected =
            result_of([&] { run_unchecked([&] { asc_vf_call<call>(shape, function, out_, in_, count); }); });
        ASSERT_EQ(run<function>(shape, count), expected)
            << shape.x << " threads across, " << count << " elements";
      }
    }
  }

  uint32_t* const in_ = allocate();
  uint32_t* const out_ = allocate();

 private:
  static uint32_t* allocate() { return reinterpret_cast<uint32_t*>(allocate_global(kElements * 4, 0, 0)); }
  static void call(Function function, uint32_t* out, const uint32_t* in, uint32_t count) {
    function(out, in, count);
  }

  Values result_of(const std::function<void()>& launch) {
    std::fill_n(out_, kElements, 0);
    launch();
    return {out_, out_ + kElements};
  }
};

void strided(uint32_t* out, const uint32_t* in, uint32_t count) {
  uint32_t sum = 0;
  const uint32_t* from = in + global_rank();
  for (uint32_t i = global_rank(); i < count; i += all_threads(), from += all_threads()) {
    if (*from % 7 == 0) continue;
    if (*from == 999) break;
    out[i] += in[*from] + (sum += *from);
  }
  out[4096 + global_rank()] = sum;
}
TEST_F(Steps, StrideThroughMemory) { expect_as_written<strided>(); }

// Counters that look alike for all threads, and are not.
void nested(uint32_t* out, const uint32_t* in, uint32_t count) {
  uint32_t rounds = 0;
  for (uint32_t row = 0; row < in[global_rank()] % 4; ++row) {
    for (int64_t i = int64_t{count} - 1 - global_rank(); i >= 0; i -= all_threads()) {
      for (uint32_t k = 0; k < in[i] % 3; ++k) out[i] += row + ++rounds;
    }
  }
}
TEST_F(Steps, KeepApartThreadsThatLoopDifferently) { expect_as_written<nested>(); }

void with_own_array(uint32_t* out, const uint32_t* in, uint32_t count) {
  uint32_t seen[5] = {};
  bool is_odd = false;
  for (uint32_t i = global_rank(); i < count; i += all_threads()) {
    uint32_t scratch[4] = {1, 2, 3, 4};
    scratch[in[i] % 4] = i;
    seen[in[i] % 5] += scratch[i % 4];
    is_odd ^= in[i] & 1;
  }
  asc_syncthreads();
  out[global_rank()] = seen[rank() % 5] + is_odd;
}
TEST_F(Steps, GiveEachThreadItsOwnVariables) { expect_as_written<with_own_array>(); }

void scan(uint32_t* out, const uint32_t* in, uint32_t) {
  uint32_t (&sums)[256] = static_array<Space::UB>([] {});
  sums[rank()] = in[global_rank()];
  for (uint32_t step = 1; step < simt::thread_count(); step *= 2) {
    asc_syncthreads();
    const uint32_t earlier = rank() >= step ? sums[rank() - step] : 0;
    asc_syncthreads();
    sums[rank()] += earlier;
  }
  out[global_rank()] = sums[rank()];
}
TEST_F(Steps, MeetAtBarriers) { expect_as_written<scan>(); }

void in_warps(uint32_t* out, const uint32_t* in, uint32_t count) {
  uint32_t value = in[global_rank()];
  if (value % 11 == 0) return;
  value += value % 2 ? asc_reduce_add(value) : asc_ballot(value % 3);
  for (uint32_t round = 0; round < in[global_rank()] % 3; ++round) value += asc_activemask();
  for (int step = 1; step < 8; step *= 2) value ^= asc_shfl_xor(value, step) + count;
  const auto wide = cooperative_groups::tiled_partition<64>(cooperative_groups::this_thread_block());
  wide.sync();
  out[global_rank()] = value;
}
TEST_F(Steps, MeetInWarpsAndGroups) { expect_as_written<in_warps>(); }

void skips_a_vote(uint32_t* out, const uint32_t*, uint32_t count) {
  for (uint32_t round = 0; round < count; ++round) {
    out[global_rank()] += __popc(asc_activemask());
    if (laneid() == static_cast<int>(round)) asc_activemask();
  }
}
TEST_F(Steps, JoinUpBeforeTheNextRoundOfALoop) { EXPECT_EQ(run<skips_a_vote>(64, 5)[40], 5 * 32); }

void in_step(uint32_t* out, const uint32_t* in, uint32_t) {
  volatile uint32_t (&sums)[32] = static_array<Space::UB>([] {});
  sums[rank()] = in[rank()];
  for (uint32_t step = 1; step < 32; step *= 2) {
    if (rank() >= step) sums[rank()] = sums[rank()] + sums[rank() - step];
  }
  out[global_rank()] = sums[rank()];
}
TEST_F(Steps, KeepAWarpInStepOnVolatileMemory) {
  EXPECT_EQ(run<in_step>(32, 0)[31], std::accumulate(in_, in_ + 32, 0U));
}

// Warps claim 32 elements at a time. All lanes must see the counter as it was before the first moved it on.
void claims_work(uint32_t* out, const uint32_t*, uint32_t count) {
  for (uint32_t next; (next = asc_ldcg(out)) < count;) {
    const uint32_t found = laneid() == 0 ? asc_atomic_cas(out, next, next + warpSize) : 0;
    if (asc_shfl(found, 0) == next) ++out[1 + next + laneid()];
  }
}
TEST_F(Steps, LetAllLanesLookBeforeOneUpdates) {
  const Values result = run<claims_work>(128, 4096);
  EXPECT_EQ(std::ranges::count(result, 1), 4096);
}

// Each warp waits for the one after it, on its own core or the next, and then tells its lanes.
void takes_turns(uint32_t* out, const uint32_t*, uint32_t) {
  const uint32_t turn = (all_threads() - 1 - global_rank()) / warpSize;
  uint32_t before = 0;
  if (laneid() == 0) {
    while (asc_ldcg(out) != turn) {
    }
    before = asc_atomic_add(out, 1);
  }
  out[1 + global_rank()] = asc_shfl(before, 0);
}
TEST_F(Steps, GiveWayWhileTheyWatchMemory) {
  const Values result = run<takes_turns>(64, 0);
  for (uint32_t thread = 0; thread < 192; ++thread) EXPECT_EQ(result[1 + thread], 5 - thread / 32);
}

// The last block to finish adds up what all have written.
void takes_a_ticket(uint32_t* out, const uint32_t* in, uint32_t) {
  if (rank() != 0) return;
  out[2 + blockIdx.x] = in[blockIdx.x];
  asc_threadfence();
  if (asc_atomic_add(out, 1) == gridDim.x - 1) out[1] = out[2] + out[3] + out[4];
}
TEST_F(Steps, MaySynchroniseByHand) { expect_as_written<takes_a_ticket>(); }

void waits_for_scalar_code(volatile uint32_t* flags, uint32_t* out) {
  if (rank() == 0) flags[0] = 1;
  while (flags[1] == 0) {
  }
  out[rank()] = flags[1];
}
TEST_F(Steps, RunBesideScalarCodeThatWatchesThem) {
  run_kernel({}, [&] {
    volatile uint32_t (&flags)[2] = static_array<Space::UB>([] {});
    flags[0] = 0;
    flags[1] = 0;
    asc_vf_call<waits_for_scalar_code>(dim3(64), flags, out_);
    while (flags[0] == 0) {
    }
    flags[1] = 7;
  });
  EXPECT_EQ(out_[63], 7);
}

// The arguments spread over all bit patterns.
float argument(uint32_t index) {
  return __uint_as_float(index < 2 ? 0x7F800000 | index << 31 : index * 0x7FFFFU);
}

template <float (*function)(float)>
void applies(uint32_t* out, const uint32_t*, uint32_t count) {
  for (uint32_t i = global_rank(); i < count; i += all_threads())
    out[i] = __float_as_uint(function(argument(i)));
}
TEST_F(Steps, BatchFunctionsWithinAFewUnitsOfTheCLibrary) {
  const auto check = [&]<float (*function)(float)> {
    const Values results = run<applies<function>>(256, kElements);
    for (uint32_t i = 0; i < kElements; ++i) {
      const float expected = function(argument(i)), result = __uint_as_float(results[i]);
      if (result == expected || (std::isnan(expected) && std::isnan(result))) continue;
      if (std::abs(result - expected) <= 1e-6 * std::abs(expected) + 1e-44) continue;
      FAIL() << result << " is not " << expected << " for " << argument(i) << " in " << __PRETTY_FUNCTION__;
    }
  };
  [&]<float (*... functions)(float)> {
    (check.template operator()<functions>(), ...);
  }.operator()<acosf, acoshf, asinf, asinhf, atanf, atanhf, cosf, coshf, erff, expf, logf, log10f, log2f,
               sinf, sinhf, tanf, tanhf>();
}

void overruns(uint32_t* out, const uint32_t* in, uint32_t count) { out[count + rank()] = in[rank()]; }
TEST_F(Steps, MakeOnlyTheAccessesThatAreInBounds) {
  const auto faults = faults_of({}, [&] { asc_vf_call<overruns>(dim3(64), out_, in_, kElements - 40); });
  EXPECT_TRUE(
      reports(faults, Rule::OutOfBounds,
              "thread 40 writes GM[32768, 32772), 4 bytes past the end of an allocation of 32768 bytes"));
  EXPECT_EQ(out_[kElements - 1], in_[39]);
}

}  // namespace
}  // namespace belay::testing
