#include <numeric>

#include "c_api/asc_simd.h"
#include "kernel_operator.h"
#include "simt_api/asc_simt.h"
#include "support/run_kernel.h"

namespace belay::testing {
namespace {

template <class T>
T* ub(uint64_t offset) {
  return reinterpret_cast<T*>(asc_get_phy_buf_addr(offset));
}

static_assert(asc_update_addr_reg_b16(belay::reg::loop_indices(2, 3, 4), 128, 1000).bytes == 2 * 3256);

// Halves each, rounding down, and zeroes those under 10.
void halve(int16_t* to, const float* from, uint32_t count) {
  const vector_bool all = asc_create_mask_b32(PAT_ALL);
  vector_float x;
  vector_int16_t y;
  vector_bool is_large;
  for (uint16_t i = 0; count > 0; ++i) {
    const addr_reg offset = asc_update_addr_reg_b32(belay::reg::loop_indices(i), 64);
    const vector_bool mask = asc_update_mask_b32(count);
    asc_loadalign(x, from, offset);
    asc_ge_scalar(is_large, x, 10, all);
    asc_mul_scalar(x, x, 0.5, is_large);
    asc_float2int16_rd_sat(y, x, mask);
    asc_storealign_pack(reinterpret_cast<int32_t*>(to), reinterpret_cast<vector_int32_t&>(y), mask);
    to += 64;
  }
}

TEST(CApi, ComputesInRegisters) {
  float in[150];
  int16_t out[150];
  std::iota(in, in + 150, 0.0f);
  run_kernel({}, [&] {
    asc_copy_gm2ub_align_sync(ub<float>(0), in, sizeof(in));
    // The address register starts again in each call.
    for (int round = 0; round < 2; ++round) asc_vf_call<halve>(ub<int16_t>(1024), ub<float>(0), 150);
    asc_sync_notify(PIPE_V, PIPE_MTE3, EVENT_ID0);
    asc_sync_wait(PIPE_V, PIPE_MTE3, EVENT_ID0);
    asc_copy_ub2gm_align(out, ub<int16_t>(1024), sizeof(out));
  });
  for (int i = 0; i < 150; ++i) ASSERT_EQ(out[i], i < 10 ? 0 : i / 2) << i;
}

TEST(CApi, MovesPointersOnByElementsOrForMasksByBytes) {
  run_kernel({}, [] {
    auto *const start = ub<uint16_t>(0), *cursor = start;
    vector_uint16_t r;
    vector_bool mask;
    asc_duplicate_scalar(r, 0x0101);
    asc_storealign_postupdate(cursor, r, 16, asc_create_mask_b16(PAT_VL16));
    EXPECT_EQ(cursor, start + 16);
    cursor = start;
    asc_loadalign_postupdate(mask, cursor, 32);
    EXPECT_EQ(cursor, start + 16);
    asc_loadalign_brc_elem(r, start, 3);
    asc_reduce_sum_datablock(reinterpret_cast<vector_uint32_t&>(r), r, mask);
    asc_storealign_1st(start, r, 17);
    EXPECT_EQ(start[17], 4 * 0x0101);
  });
}

TEST(CApi, CopiesWithPitchesAndLoops) {
  int32_t in[64], out[12] = {};
  std::iota(in, in + 64, 0);
  run_kernel({}, [&] {
    asc_set_gm2ub_loop_size(2, 1);
    asc_set_gm2ub_loop1_stride(128, 128);
    asc_copy_gm2ub_align_sync(ub<int32_t>(0), in, 2, 12, 0, 0, false, asc_load_l2_cache_mode::NOTALLOC_KEEP,
                              20, 64);
    asc_copy_ub2gm(out, ub<int32_t>(0), 4, 12, 12, 64);
  });
  EXPECT_EQ(std::vector(out, out + 12), (std::vector{0, 1, 2, 5, 6, 7, 32, 33, 34, 37, 38, 39}));
  run_kernel({}, [&] {
    asc_copy_gm2ub_sync(ub<int32_t>(0), in + 8, 32);
    asc_copy_ub2gm(out, ub<int32_t>(0), 6, 8, 8, 0);
  });
  EXPECT_EQ(out[10], 8);
  const auto ragged = [&] { asc_copy_gm2ub(ub<int32_t>(0), in, 2, 12, 12, 40); };
  EXPECT_TRUE(reports(faults_of({}, ragged), Rule::BadParameter, "multiple of 32"));
}

}  // namespace
}  // namespace belay::testing
