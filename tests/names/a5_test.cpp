// Older spellings, constants and small helpers that public operators use on the 950.

#include <cfloat>

#include "c_api/asc_simd.h"
#include "simt_api/asc_bf16.h"
#include "simt_api/asc_fp16.h"
#include "simt_api/asc_simt.h"
#include "support/local_tensors.h"

namespace belay::testing {
namespace {

using namespace AscendC;

static_assert(VECTOR_REG_WIDTH == 256 && sizeof(mx_fp8_e4m3_t) == 1);
static_assert(std::is_same_v<Reg::TypeGet<uint32_t>::T, vector_u32>);

KERNEL_TEST(OlderRegisterNames, LoadAndStoreAtAnyAddress) {
  const auto x = ub.make<int32_t>({0, 1, 2, 3, 4}), y = ub.make<int32_t>({-1});
  int32_t *from = ub.pointer(x) + 1, *to = ub.pointer(y) + 2;
  Reg::RegTensor<int32_t> r;
  Reg::UnalignRegForLoad loading;
  Reg::UnalignRegForStore storing;
  Reg::MaskReg all = Reg::CreateMask<int32_t>();
  Reg::DataCopyUnAlignPre(loading, from);
  Reg::DataCopyUnAlign(r, loading, from);
  Reg::ShiftLefts(r, r, int16_t{3}, all);
  Reg::ShiftRights(r, r, int16_t{1}, all);
  Reg::DataCopyUnAlign(to, r, storing, 3);
  Reg::DataCopyUnAlignPost(to, storing, 0);
  Reg::LocalMemBar<Reg::MemType::VEC_STORE, Reg::MemType::VEC_LOAD>();
  mem_bar(VST_VLD);
  EXPECT_EQ(values(y, 6), (Values{-1, -1, 4, 8, 12, -1}));
}

KERNEL_TEST(OlderRegisterNames, GatherComputeAndScatter) {
  const auto x = ub.make<float>({1, 2, 3, 4}), y = ub.make<float>();
  Reg::RegTensor<uint32_t> places;
  Reg::RegTensor<float> a, b;
  Reg::MaskReg all = Reg::CreateMask<float>();
  const Reg::AddrReg second = Reg::CreateAddrReg<uint32_t>(1, 8);
  Reg::DataCopy(places, ub.pointer(ub.make<uint32_t>({3, 2, 1, 0})), second);
  Reg::DataCopyGather(a, ub.pointer(x), places, all);
  Reg::Move(b, a);
  Reg::MulDstAdd(b, a, a, all);
  Reg::DataCopyScatter(ub.pointer(y), b, places, all);
  EXPECT_EQ(values(y, 4), (Values{2, 6, 12, 20}));

  Reg::FusedExpSub(b, a, a, all);
  Reg::ReduceMaxWithDataBlock(a, b, all);
  Reg::DataCopy(ub.pointer(y), a, all);
  EXPECT_EQ(values(y, 8), Values(8, 1));
  FusedExpSub(y, x, x, 4);
  EXPECT_EQ(values(y, 4), Values(4, 1));
}

KERNEL_TEST(OlderRegisterNames, CombineMasks) {
  const auto y = ub.make<float>();
  const auto first = [](uint32_t count) { return plt_b32(count, POST_UPDATE); };
  const auto lanes = [&](Reg::MaskReg& mask) {
    Reg::RegTensor<float> ones;
    Reg::MaskReg all = Reg::CreateMask<float>();
    Reg::Duplicate(ones, 1.0f, mask);
    Reg::DataCopy(ub.pointer(y), ones, all);
    return values(y, 4);
  };
  Reg::MaskReg one = first(1), three = first(3), all = first(64), r, other;
  Reg::MaskAnd(r, one, three, all);
  EXPECT_EQ(lanes(r), (Values{1, 0, 0, 0}));
  Reg::MaskOr(r, one, three, all);
  EXPECT_EQ(lanes(r), (Values{1, 1, 1, 0}));
  Reg::MaskXor(r, one, three, all);
  EXPECT_EQ(lanes(r), (Values{0, 1, 1, 0}));
  Reg::MaskNot(r, three, all);
  EXPECT_EQ(lanes(r), (Values{0, 0, 0, 1}));
  Reg::MaskInterleave<float>(r, other, one, three);
  EXPECT_EQ(lanes(r), (Values{1, 1, 0, 1}));
  Reg::MaskDeInterleave<float>(r, other, three, three);
  EXPECT_EQ(lanes(r), (Values{1, 1, 0, 0}));
  Reg::MaskPack(r, three);
  EXPECT_EQ(lanes(r), (Values{1, 1, 0, 0}));
}

KERNEL_TEST(OlderCopyNames, TransposeAndLoop) {
  std::vector<float> x(16);
  for (int i = 0; i < 16; ++i) x[i] = i;
  GlobalTensor<float> source;
  source.SetGlobalBuffer(x.data());
  const auto turned = ub.make<float>(), looped = ub.make<float>();

  static constexpr MultiCopyConfig kConfig{false};
  const MultiCopyLoopInfo<2> loops{{4, 1}, {1, 2}, {2, 4}};
  static_assert(std::is_same_v<MultiCopyLoopInfo<2>, NdDmaLoopInfo<2>>);
  NdDmaDci();
  DataCopy<float, 2, kConfig>(turned, source, MultiCopyParams<float, 2>{loops, 0});
  EXPECT_EQ(values(turned, 4), (Values{0, 4, 1, 5}));

  SetLoopModePara(LoopModeParams{2, 1, 8, 32, 0, 0}, DataCopyMVType::OUT_TO_UB);
  DataCopyPad(looped, source, DataCopyExtParams{1, 32, 0, 0, 0}, {});
  ResetLoopModePara(DataCopyMVType::OUT_TO_UB);
  EXPECT_EQ(values(looped, 2, 7), (Values{7, 2}));
}

KERNEL_TEST(Builtins, StoreAtAnyAddressOfUb) {
  const auto y = ub.make<int32_t>({-1});
  InitDump(false, nullptr, 0);
  int32_t* to = reinterpret_cast<int32_t*>(get_imm(0)) + 1;
  vector_s32 sevens;
  vector_align carry;
  vdup(sevens, 7, pset_b32(PAT_ALL), MODE_ZEROING);
  vstus(carry, 3, sevens, to, POST_UPDATE);
  vstas(carry, to, 0, POST_UPDATE);
  mem_bar(VST_VLD);
  EXPECT_EQ(values(y, 5), (Values{-1, 7, 7, 7, -1}));
}

TEST(Builtins, CopyATilingToTheStack) {
  static_assert(CACHE_LINE_SIZE == 64);
  std::vector<uint8_t> tiling(CACHE_LINE_SIZE, 3), copy(CACHE_LINE_SIZE + 1);
  copy_data_align64(copy.data(), tiling.data(), CACHE_LINE_SIZE);
  tiling.push_back(0);
  EXPECT_EQ(copy, tiling);
}

TEST(Layouts, TravelInATensorsTrait) {
  const Layout<Shape<int, int>, Stride<int, int>> padded(MakeShape(4, 2), MakeStride(8, 1));
  const auto trait = MakeTensorTrait<float, TPosition::VECIN>(padded);
  static_assert(decltype(trait)::tPos == TPosition::VECIN);
  EXPECT_EQ(trait.GetLayout().GetSize(), 8);
  EXPECT_EQ(trait.GetLayout()(Coord<int, int>(3, 1)), 25);
}

KERNEL_TEST(Configs, ChooseTheOrderOfASort) {
  static constexpr SortConfig kDescending{SortType::RADIX_SORT, true};
  const auto y = ub.make<float>(), x = ub.make<float>({2, 9, -1, 4});
  const auto scratch = ub.make<uint8_t>({0}, 8192);
  Sort<float, false, kDescending>(y, x, scratch, 4);
  EXPECT_EQ(values(y, 4), (Values{9, 4, 2, -1}));
}

KERNEL_TEST(Configs, MoveChannelsLast) {
  const auto y = ub.make<half>(), x = ub.make<half>({0, 1, 2, 3, 4});
  Transpose(y, x, ub.make<uint8_t>({0}, 4096),
            TransposeParamsExt(1, 2, 4, 4, TransposeType::TRANSPOSE_NCHW2NHWC));
  EXPECT_EQ(values(y, 6), (Values{0, 1, 1, 2, 2, 3}));
}

KERNEL_TEST(Limits, FillTensors) {
  const auto y = ub.make<float>();
  NumericLimits<float>::NegativeInfinity(y, 8);
  EXPECT_EQ(values(y, 8), Values(8, -INFINITY));
}

KERNEL_TEST(Mutexes, AreHandedOutOnce) {
  const MutexID a = AllocMutexID(), b = AllocMutexID();
  EXPECT_NE(a, b);
  ReleaseMutexID(a);
  EXPECT_EQ(AllocMutexID(), a);
}

KERNEL_TEST(CNames, CopyComputeAndStore) {
  std::vector<float> x(64, 3);
  const auto y = ub.make<float>();
  float* data = ub.pointer(y);
  EXPECT_EQ(asc_get_vf_len() + asc_get_block_idx() + asc_get_block_num(), 257);
  asc_copy_gm2ub_align(data, x.data(), 256);
  asc_sync_pipe(PIPE_MTE2);
  asc_sync();
  vector_float r;
  asc_loadalign(r, data);
  asc_add(r, r, r, asc_create_mask_b32(PAT_ALL));
  asc_storealign(data, r, asc_create_mask_b32(PAT_ALL));
  asc_sync();
  EXPECT_EQ(values(y, 64), Values(64, 6));
}

__simt_vf__ void count_threads(int32_t* results) {
  const int32_t own = Simt::GetThreadIdx();
  results[own] = Simt::WarpShflSync(own, 2) + Simt::GetThreadNum();
  Simt::ThreadBarrier();
  if (own == 0) results[0] = results[3] + Simt::Popc(7u);
}

KERNEL_TEST(OlderThreadNames, ShareValues) {
  const auto results = ub.make<int32_t>();
  Simt::VF_CALL<count_threads>(Simt::Dim3(32), ub.pointer(results));
  PipeBarrier<PIPE_ALL>();
  EXPECT_EQ(values(results, 2), (Values{37, 34}));
}

TEST(ThreadMath, ConvertsAndMultiplies) {
  EXPECT_EQ(float(__float2half(2049)), 2048);
  EXPECT_EQ(float(__float2bfloat16(257)), 256);
  EXPECT_EQ(__mul_i32toi64(1 << 30, -8), -(int64_t{1} << 33));
  EXPECT_EQ(__umulhi(1u << 31, 6), 3);
  EXPECT_TRUE(std::isfinite(float(__float2bfloat16_rn_sat(FLT_MAX))));
}

TEST(ThreadMath, HasTheCLibrarysNames) {
  EXPECT_EQ((Values{floorf(-1.5f), ceilf(-1.5f), roundf(2.5f), rintf(2.5f), fabsf(-2.0f), fmodf(7, 4)}),
            (Values{-2, -1, 3, 2, 2, 3}));
  EXPECT_EQ((Values{sqrtf(9), powf(2, 5), expf(0), logf(1), fmaf(2, 3, 4), fmaxf(NAN, 1), fminf(2, NAN)}),
            (Values{3, 32, 1, 0, 10, 1, 2}));
  float sine, cosine;
  sincosf(0, &sine, &cosine);
  EXPECT_EQ((Values{sine, cosine}), (Values{0, 1}));
}

}  // namespace
}  // namespace belay::testing
