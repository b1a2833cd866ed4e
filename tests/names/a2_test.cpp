// Older spellings, constants and small helpers that public operators use on the A2.

#include "adv_api/matmul_intf.h"
#include "kernel_operator_list_tensor_intf.h"
#include "support/local_tensors.h"

namespace belay::testing {
namespace {

using namespace AscendC;

static_assert(ONE_BLOCK_SIZE == 32 && DEFAULT_C0_SIZE == 32 && GetDataBlockSizeInBytes() == 32);
static_assert(ONE_REPEAT_BYTE_SIZE == 256 && ONE_BLK_FLOAT_NUM == 8 && MAX_REPEAT_TIMES == 255);
static_assert(DEFAULT_BLK_STRIDE == 1 && DEFAULT_REPEAT_STRIDE == 8 && ONE_FOURTH_DEFAULT_REPEAT_STRIDE == 2);
static_assert(TOTAL_VEC_LOCAL_SIZE == 184 * 1024 && TOTAL_L0C_SIZE == 128 * 1024 && INT4_TWO == 2);
static_assert(TMP_UB_OFFSET + TMP_UB_SIZE == TOTAL_UB_SIZE);
static_assert(TOTAL_L1_SIZE > 511 * 1024 && TOTAL_L1_SIZE <= 512 * 1024);
static_assert(CeilDiv(33u, 16u) == 3 && IsSameTypeV<GetMmDstType<int8_t>::Type, int32_t>);
static_assert(sbitset0(sbitset1(5, 60), 0) == (uint64_t{1} << 60) + 4);
static_assert(DivCeil(33, 32) == 2 && GetSortOffset<half>(3) == 12);
static_assert(ScalarGetCountOfValue<1>(0b1011) == 3 && ScalarCountLeadingZero(1) == 63);
static_assert(ScalarGetSFFValue<1>(0b1000) == 3 && ScalarGetSFFValue<0>(0b0011) == 2);
static_assert(PhyPosIsUB(QuePosition::VECIN) && PhyPosIsL0C(TPosition::CO1) && !PhyPosIsUB(TPosition::A1));
static_assert(GetPhyType(TPosition::B1) == Hardware::L1);

static_assert(IsSameTypeV<Conditional<false, half, float>::type, float> && IsTypeOneOfV<half, float, half>);
static_assert(SupportType<half, float, half>() && !Std::is_one_of_v<int, float, half>);
static_assert(Std::is_same<Std::remove_cvref_t<const int&>, Std::remove_cv_t<const int>>::value);
static_assert(Std::IsSame<Std::conditional<true, int, half>::type, Std::enable_if_t<true, int>>::value);
static_assert(Std::is_base_of_v<Std::true_type, Std::bool_constant<true>> && !Std::false_type::value);
static_assert(Std::integral_constant<int, 3>::value == 3 && !Std::always_false_v<int>);
using Pair = Std::tuple<int, half>;
static_assert(Std::is_tuple_v<Pair> && Std::tuple_size_v<Pair> == 2);
static_assert(IsSameTypeV<Std::tuple_element<1, Pair>::type, half>);
static_assert(IsSameTypeV<decltype(Std::forward<int>(1)), int&&>);
static_assert(is_global_tensor_v<GlobalTensor<half>> && !is_global_tensor_v<LocalTensor<half>>);
static_assert(is_tensorTrait_v<TensorTrait<half>>);

template <class T>
GlobalTensor<T> global(T* data) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(data);
  return tensor;
}

TEST(System, TellsEachCoreItsPlace) {
  std::vector<int64_t> seen(4, -1);
  run_kernel({.blocks = 4}, [&] {
    InitSocState();
    Barrier();
    ICachePreLoad(1);
    icache_preload(1);
    DataSyncBarrier<MemDsbT::ALL>();
    ASCENDC_ASSERT(get_block_num() == 4, {});
    const int64_t before = GetSystemCycle();
    seen[get_block_idx()] =
        GetSubBlockNum() + GetTaskRation() + get_subblockdim() + (GetSystemCycle() >= before);
  });
  EXPECT_EQ(seen, (std::vector<int64_t>{4, 4, 4, 4}));
}

TEST(Workspace, IsSetOnceHoweverOftenTheKernelAsks) {
  const std::unique_ptr<uint8_t[]> memory(new uint8_t[RESERVED_WORKSPACE + 1]);
  run_kernel({}, [&] {
    SetSysWorkspace(memory.get());
    uint8_t* own = GetUserWorkspace(memory.get());
    EXPECT_EQ(own, memory.get() + RESERVED_WORKSPACE);
    SetSysWorkspace(own);
    SetSysWorkspaceForce(own);
    EXPECT_EQ(GetUserWorkspace(own), own);
  });
}

TEST(Queues, BindLoadsToStoresAndTakeTheirBuffersBack) {
  std::vector<float> x(8, 3), y(8, 5), filled(8);
  run_kernel({}, [&] {
    InitGlobalMemory(global(filled.data()), 8, 7.0f);
    TPipe pipe;
    TQueBind<QuePosition::VECIN, QuePosition::VECOUT, 1> queue;
    pipe.InitBuffer(queue, 1, 32);
    GlobalTensor<float> source = global(x.data());
    source.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
    LocalTensor<float> tile = queue.AllocTensor<float>();
    DataCopy(tile, source, 8);
    queue.EnQue(tile);
    tile = queue.DeQue<float>();
    SetAtomicMin<float>();
    SetAtomicType<float>();
    DataCopy(global(y.data()), tile, 8);
    DisableDmaAtomic();
    queue.FreeTensor(tile);
    queue.FreeAllEvent();
    pipe.Destroy();
  });
  EXPECT_EQ(y, x);
  EXPECT_EQ(filled, std::vector<float>(8, 7));
}

TEST(Buffers, AreCutUpAndOrderedByHand) {
  std::vector<float> x(16, 2);
  run_kernel({}, [&] {
    TPipe pipe;
    TBuf<> buffer;
    pipe.InitBuffer(buffer, 256);
    LocalTensor<float> part = buffer.GetWithOffset<float>(16, 64);
    part.SetSize(8);
    EXPECT_EQ(part.GetSize(), 8);
    EXPECT_EQ(part.GetPosition(), buffer.Get<float>().GetPosition());

    TQueSync<PIPE_MTE2, PIPE_V> loaded;
    const TEventID event = pipe.FetchEventID(HardEvent::MTE2_V);
    DataCopy(part, global(x.data()), 8);
    loaded.SetFlag(event);
    loaded.WaitFlag(event);
    Add(part, part, part, 8, 1, BinaryRepeatParams(1, 1, 1, 8, 8, 8));
    EXPECT_EQ(buffer.Get<float>().GetValue(16), 4);
  });
}

KERNEL_TEST(OlderNames, ReduceAndRearrange) {
  const auto y = ub.make<float>(), x = ub.make<float>({1, 5, 2, 3});
  BlockReduceMax(y, x, 1, 64, 1, 1, 8);
  EXPECT_EQ(values(y, 8), Values(8, 5));
  RepeatReduceSum(y, x, 2, 64, 0, 1, 1, 8);
  EXPECT_EQ(values(y, 2), Values(2, 176));
  WholeReduceMax(y, x, 64, 1, 1, 1, 8);
  float largest, place;
  GetReduceMaxMinCount(largest, place);
  EXPECT_EQ(largest, 5);
  Brcb(y, x, 1, BrcbRepeatParams(1, 8));
  EXPECT_EQ(values(y, 2, 7), (Values{1, 5}));
  Copy(y, x, 64, 1, CopyRepeatParams(1, 1, 8, 8));
  EXPECT_EQ(values(y, 4), (Values{1, 5, 2, 3}));
  ArithProgression(y, 1.0f, 2.0f, 3);
  EXPECT_EQ(values(y, 3), (Values{1, 3, 5}));
}

KERNEL_TEST(OlderNames, SortAndMerge) {
  const auto runs = ub.make<float>(), merged = ub.make<float>(), spare = ub.make<float>();
  LocalTensor<float> scores;
  Concat(scores, ub.make<float>({1, 2, 9, 3}), spare, 4);
  Sort32(runs, scores, ub.make<uint32_t>(), 2);
  const uint16_t lengths[] = {32, 32, 0, 0};
  MrgSort(merged, MrgSortSrcList<float>(runs, runs[64], runs, runs), MrgSort4Info(lengths, false, 3, 1));
  EXPECT_EQ(merged.GetValue(2 * 15), 9);
  EXPECT_EQ(merged.GetValue(2 * 16), 3);
}

KERNEL_TEST(Builtins, MoveAndComputeThroughPointers) {
  std::vector<float> x{1, 2, 3, 4, 5, 6, 7, 8}, y(8);
  float* a = ub.pointer(ub.make<float>());
  float* b = ub.pointer(ub.make<float>());
  set_ctrl(get_ctrl());
  copy_gm_to_ubuf(a, x.data(), 0, 1, 1, 0, 0);
  copy_gm_to_ubuf_align_b32(a + 8, x.data(), 0, 1, 32, 0, 0, 0, 0);
  copy_gm_to_ubuf_align_b16(a + 16, x.data(), 0, 1, 32, 0, 0, 0, 0);
  set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
  wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
  copy_ubuf_to_ubuf(b, a, 0, 1, 3, 0, 0);
  pipe_barrier(PIPE_V);
  vadd(b, a, b, 1, 1, 1, 1, 8, 8, 8);
  pipe_barrier(PIPE_V);
  vreducev2(a, b, b, 1, 1, 1, 8, 0);
  pipe_barrier(PIPE_ALL);
  copy_ubuf_to_gm_align_b32(y.data(), a, 0, 1, 16, 0, 0, 0, 0);
  copy_ubuf_to_gm_align_b16(y.data() + 4, a + 8, 0, 1, 16, 0, 0, 0, 0);
  pipe_barrier(PIPE_ALL);
  EXPECT_EQ(y, (std::vector<float>{2, 6, 10, 14, 2, 6, 10, 14}));
}

TEST(TensorLists, GiveEachTensorsShape) {
  uint64_t words[] = {32, 2, 3, 5, 0x1000}, dims[8];
  run_kernel({}, [&] {
    TensorDesc<float> description;
    description.SetShapeAddr(dims);
    ListTensorDesc(words).GetDesc(description, 0);
    EXPECT_EQ(description.GetDim(), 2);
    EXPECT_EQ(description.GetShape(1), 5);
  });
}

}  // namespace
}  // namespace belay::testing
