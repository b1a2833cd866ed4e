// These threads call through a pointer, so they run on fibers.

#include "device/core.h"
#include "instructions/simt/steps.h"
#include "kernel_operator.h"
#include "simt_api/asc_simt.h"
#include "simt_api/cooperative_groups.h"
#include "support/run_kernel.h"

namespace belay::testing {
namespace {

namespace groups = cooperative_groups;

void call(const std::function<void()>* body) { (*body)(); }

void run_threads(dim3 shape, const std::function<void()>& body, uint32_t blocks = 1) {
  run_kernel({.blocks = blocks}, [&] { asc_vf_call<call>(shape, &body); });
}

uint32_t rank() { return groups::this_thread_block().thread_rank(); }

TEST(SimtThreads, RefuseAProgramFromAnotherVersion) {
  const simt::Program program{.version = simt::kProgramVersion + 1};
  const auto start = [&] {
    simt::belay_simt_run_program(call_at("a test", nullptr), {1, 1, 1}, program, nullptr, 0);
  };
  EXPECT_TRUE(reports(faults_of({}, start), Rule::Trap, "build the kernel again"));
}

TEST(SimtThreads, RunOnceEachWhicheverIsFirstToWait) {
  const dim3 shape(7, 5, 3);
  for (const uint32_t first_to_wait : {0, 33, 104, 105}) {
    std::vector<uint32_t> seen(3 * 105);
    run_threads(
        shape,
        [&] {
          const uint32_t before = rank();
          if (before >= first_to_wait) asc_syncthreads();
          EXPECT_EQ(rank(), before);
          EXPECT_EQ(gridDim.x, 3);
          ++seen[blockIdx.x * 105 + (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x];
        },
        3);
    EXPECT_EQ(seen, std::vector<uint32_t>(seen.size(), 1));
  }
}

TEST(SimtThreads, SeeEachOthersWritesAfterABarrier) {
  std::vector<uint32_t> sums(2048);
  run_threads(2048, [&] {
    sums[threadIdx.x] = threadIdx.x;
    for (uint32_t step = 1024; step > 0; step /= 2) {
      asc_syncthreads();
      if (threadIdx.x < step) sums[threadIdx.x] += sums[threadIdx.x + step];
    }
  });
  EXPECT_EQ(sums[0], 2047 * 1024);
}

TEST(SimtThreads, GiveWayWhileTheyWatchAFlag) {
  uint32_t turn = 3 * 64 - 1;
  // Each waits for the one after it, in another warp or on another core.
  run_threads(
      64,
      [&] {
        if (laneid() != 0) return;
        const uint32_t mine = blockIdx.x * 64 + threadIdx.x + 31;
        while (asc_atomic_cas(&turn, mine, mine - 32) != mine) {
        }
        EXPECT_EQ(blockDim.x, 64);
      },
      3);
  EXPECT_EQ(turn, ~0U);
}

TEST(SimtThreads, GiveWayWhileTheySpinOnVolatileMemory) {
  volatile uint32_t flags[2] = {};
  run_threads(64, [&] {
    if (threadIdx.x == 63) flags[1] = 1;
    while (flags[0] == 0 && flags[1] == 0) {
    }
  });
  EXPECT_EQ(flags[1], 1);
}

TEST(SimtWarps, ShuffleWithinGroupsOfLanes) {
  run_threads(64, [] {
    const int me = threadIdx.x, lane = me % 16;
    EXPECT_EQ(asc_shfl(me, 21, 16), me - lane + 5);
    EXPECT_EQ(asc_shfl_up(me, 2, 16), lane < 2 ? me : me - 2);
    EXPECT_EQ(asc_shfl_down(me * 0.5f, 3, 16), (lane > 12 ? me : me + 3) * 0.5f);
    EXPECT_EQ(asc_shfl_xor(me, 16, 16), me & ~16);
  });
}

TEST(SimtWarps, CountOnlyActiveThreadsAndJoinUpAfterBranches) {
  run_threads(20, [] {
    const int me = threadIdx.x;
    if (me == 0) return;
    if (me % 2) {
      EXPECT_EQ(asc_activemask(), 0xAAAAA);
      EXPECT_EQ(asc_reduce_add(me), 100);
    } else {
      EXPECT_EQ(asc_reduce_min(me), 2);
    }
    for (int round = 0; round < me / 8; ++round)
      EXPECT_EQ(asc_activemask(), 0xFFFFFU >> 8 * (round + 1) << 8 * (round + 1));
    EXPECT_EQ(asc_ballot(me < 4), 0xE);
    EXPECT_EQ(AscendC::Simt::WarpReduceMaxSync(-1.0f * me), -1);
    EXPECT_TRUE(asc_any(me == 19));
    EXPECT_FALSE(asc_all(me != 19));
  });
}

TEST(SimtGroups, RankAndExchangeWithinTheirMembers) {
  run_threads(128, [] {
    const uint32_t me = threadIdx.x;
    const auto wide = groups::tiled_partition<64>(groups::this_thread_block());
    EXPECT_EQ(wide.shfl(me, 40), me / 64 * 64 + 40);
    EXPECT_EQ(wide.any(me == 127), me >= 64);
    const auto eight = groups::tiled_partition<8>(wide);
    EXPECT_EQ(eight.meta_group_rank(), me % 64 / 8);
    EXPECT_EQ(eight.ballot(me % 4 == 1), 0x22);
    const auto alike = groups::binary_partition(eight, me % 2);
    EXPECT_EQ(alike.thread_rank(), me % 8 / 2);
    EXPECT_EQ(alike.shfl_down(me, 1), me % 8 < 6 ? me + 2 : me);
  });
}

TEST(SimtAtomics, LoseNoUpdateAcrossCores) {
  float sum = 0;
  int64_t least = 0;
  uint32_t wrapped = 0;
  alignas(4) half2 pair = {};
  run_threads(
      256,
      [&] {
        asc_atomic_add(&sum, 1);
        AscendC::Simt::AtomicMin(&least, -int64_t{blockIdx.x * threadIdx.x});
        asc_atomic_inc(&wrapped, 999);
        asc_atomic_max(&pair, make_half2(threadIdx.x, blockIdx.x));
      },
      40);
  EXPECT_EQ(sum, 10240);
  EXPECT_EQ(least, -39 * 255);
  EXPECT_EQ(wrapped, 240);
  EXPECT_EQ(__low2float(pair), 255);
  EXPECT_EQ(__high2float(pair), 39);
}

std::vector<Fault> faults_of_threads(dim3 shape, const std::function<void()>& body) {
  return faults_of({}, [&] { asc_vf_call<call>(shape, &body); });
}

TEST(SimtChecks, RefuseTooManyThreadsAndMismatchedBarriers) {
  EXPECT_TRUE(reports(faults_of_threads({64, 33}, [] {}), Rule::BadParameter, "2048"));
  const auto mismatched = [] {
    threadIdx.x < 32 ? asc_syncthreads() : groups::tiled_partition<64>(groups::this_thread_block()).sync();
  };
  EXPECT_TRUE(reports(faults_of_threads(128, mismatched), Rule::Deadlock, "barrier"));
  run_threads(128, [] { EXPECT_EQ(asc_reduce_add(1), 32); });
}

}  // namespace
}  // namespace belay::testing
