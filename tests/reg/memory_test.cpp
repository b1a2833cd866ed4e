#include "device/kernel_helpers.h"
#include "reg/helpers.h"

namespace belay::testing {
namespace {

using AscendC::HardEvent;
using AscendC::LocalTensor;
using AscendC::TPosition;
constexpr auto kUpdate = PostLiteral::POST_MODE_UPDATE;

template <class T>
T* random_ub() {
  T* data = ub_at<T>(0, 4096);
  randomise(data, 4096);
  return data;
}

// `source` gives the element in UB for each lane, or -1 for a zero.
template <class T, LoadDist dist>
void check_load(int (*source)(int)) {
  T* ub = random_ub<T>();
  RegTensor<T> r;
  LoadAlign<T, dist>(r, ub);
  EXPECT_EQ(lanes<T>(r), tabulate<T>([&](int i) { return source(i) < 0 ? 0 : ub[source(i)]; }))
      << __PRETTY_FUNCTION__;
}

TEST(RegLoad, FollowsEachDistribution) {
  run_kernel({}, [] {
    using enum LoadDist;
    check_load<uint64_t, DIST_NORM>([](int i) { return i; });
    check_load<uint16_t, DIST_BRC_B16>([](int) { return 0; });
    check_load<uint32_t, DIST_BLK>([](int i) { return i % 8; });
    check_load<uint8_t, DIST_US_B8>([](int i) { return i / 2; });
    check_load<uint16_t, DIST_DS_B16>([](int i) { return 2 * i; });
    check_load<uint16_t, DIST_UNPACK_B16>([](int i) { return i % 2 ? -1 : i / 2; });
    check_load<uint8_t, DIST_UNPACK4_B8>([](int i) { return i % 4 ? -1 : i / 4; });
    check_load<uint16_t, DIST_E2B_B16>([](int i) { return i / 16; });
  });
}

// `source` gives the lane for each element in UB, or -1 if it is left alone.
template <class T, StoreDist dist>
void check_store(int (*source)(int), bool obeys_mask = true) {
  T* ub = random_ub<T>();
  const auto before = tabulate<T>([&](int i) { return ub[i]; });
  auto r = random_register<T>();
  MaskReg mask = random_mask();
  StoreAlign<T, dist>(ub, r, mask);
  EXPECT_EQ(tabulate<T>([&](int i) { return ub[i]; }), tabulate<T>([&](int i) {
              const int lane = source(i);
              return lane >= 0 && (!obeys_mask || is_on<T>(mask, lane)) ? lanes<T>(r)[lane] : before[i];
            }))
      << __PRETTY_FUNCTION__;
}

TEST(RegStore, FollowsEachDistributionAndTheMask) {
  run_kernel({}, [] {
    using enum StoreDist;
    check_store<uint8_t, DIST_NORM>([](int i) { return i; });
    check_store<uint64_t, DIST_NORM>([](int i) { return i; });
    check_store<uint32_t, DIST_FIRST_ELEMENT_B32>([](int i) { return i ? -1 : 0; }, false);
    check_store<uint16_t, DIST_PACK_B32>([](int i) { return i < 64 ? 2 * i : -1; });
    check_store<uint8_t, DIST_PACK4_B32>([](int i) { return i < 64 ? 4 * i : -1; });
  });
}

TEST(RegMemory, SplitsPairsAndJoinsThemAgain) {
  run_kernel({}, [] {
    auto* ub = random_ub<uint32_t>();
    RegTensor<int64_t, RegTraitNumTwo> pair;
    RegTensor<uint32_t> low, high;
    MaskReg all = CreateMask<uint32_t>();
    LoadAlign(pair, reinterpret_cast<int64_t*>(ub));
    LoadAlign<uint32_t, LoadDist::DIST_DINTLV_B32>(low, high, ub);
    EXPECT_EQ(lanes<uint32_t>(high), tabulate<uint32_t>([&](int i) { return ub[2 * i + 1]; }));
    EXPECT_EQ(lanes<uint32_t>(pair.reg[1]), lanes<uint32_t>(high));
    DataCopy(reinterpret_cast<int64_t*>(ub + 128), pair, all);
    DataCopy<uint32_t, StoreDist::DIST_INTLV_B32>(ub, low, high, CreateAddrReg<uint32_t>(1, 128, 2, 64), all);
    EXPECT_EQ(std::memcmp(ub, ub + 128, 512), 0);
    EXPECT_EQ(std::memcmp(ub, ub + 256, 512), 0);
  });
}

TEST(RegMemory, MovesBlocksAndElementsToTheirOwnAddresses) {
  run_kernel({}, [] {
    auto *const ub = random_ub<uint16_t>(), *cursor = ub;
    RegTensor<uint16_t> r, indices;
    uint32_t count = 100;
    MaskReg mask = UpdateMask<uint16_t>(count);
    LoadAlign<uint16_t, DataCopyMode::DATA_BLOCK_COPY, kUpdate>(r, cursor, 2, 1, mask);
    EXPECT_EQ(cursor, ub + 16);
    EXPECT_EQ(lanes<uint16_t>(r),
              tabulate<uint16_t>([&](int i) { return i < 112 ? ub[i / 16 * 32 + i % 16] : 0; }));
    StoreAlign<uint16_t, DataCopyMode::DATA_BLOCK_COPY>(ub + 512, r, 3, mask);
    for (int i = 0; i < 100; ++i) ASSERT_EQ(ub[512 + i / 16 * 48 + i % 16], lanes<uint16_t>(r)[i]);

    Arange(reinterpret_cast<RegTensor<int16_t>&>(indices), 0);
    Muls(indices, indices, 7, mask);
    auto* bytes = reinterpret_cast<uint8_t*>(ub);
    Gather(r, bytes, indices, mask);
    EXPECT_EQ(lanes<uint16_t>(r), tabulate<uint16_t>([&](int i) { return i < 100 ? bytes[7 * i] : 0; }));
    Scatter(bytes + 1024, reinterpret_cast<RegTensor<uint8_t>&>(r), indices, mask);
    for (int i = 0; i < 100; ++i) ASSERT_EQ(bytes[1024 + 7 * i], bytes[7 * i]);
  });
}

TEST(RegMemory, MovesMasksAsBits) {
  run_kernel({}, [] {
    auto* ub = random_ub<uint8_t>();
    const auto bit = [&](int i) { return ub[i / 8] >> i % 8 & 1; };
    MaskReg mask;
    LoadAlign<uint8_t, MaskDist::DIST_DS>(mask, ub);
    EXPECT_EQ(lanes<uint8_t>(mask), tabulate<uint8_t>([&](int i) { return bit(2 * i); }));
    LoadAlign<uint8_t, MaskDist::DIST_US>(mask, ub);
    EXPECT_EQ(lanes<uint8_t>(mask), tabulate<uint8_t>([&](int i) { return bit(i / 2); }));
    StoreAlign<uint8_t, MaskDist::DIST_PACK>(ub + 48, mask);
    EXPECT_EQ(std::memcmp(ub, ub + 48, 16), 0);
  });
}

void keep_every_fourth(uint32_t* to, uint32_t* from, bool posts) {
  MaskReg fourth = CreateMask<uint32_t, MaskPattern::M4>();
  RegTensor<uint32_t> r;
  UnalignReg in, out;
  ClearSpr<AscendC::SpecialPurposeReg::AR>();
  LoadUnAlignPre(in, from);
  for (int i = 0; i < 3; ++i) {
    LoadUnAlign(r, in, from, 64);
    Squeeze<uint32_t, GatherMaskMode::STORE_REG>(r, r, fourth);
    StoreUnAlign(to, r, out);
  }
  if (posts) StoreUnAlignPost(to, out);
}

TEST(RegMemory, CompactsThroughUnalignedStores) {
  run_kernel({}, [] {
    auto* ub = random_ub<uint32_t>();
    asc_vf_call<keep_every_fourth>(ub + 501, ub + 3, true);
    EXPECT_EQ(GetSpr<AscendC::SpecialPurposeReg::AR>(), 48 * 4);
    for (int i = 0; i < 48; ++i) ASSERT_EQ(ub[501 + i], ub[3 + 4 * i]);
  });
  const auto unposted = [] {
    keep_every_fourth(random_ub<uint32_t>() + 501, ub_at<uint32_t>(0, 4096), false);
  };
  EXPECT_TRUE(reports(faults_of({}, unposted), Rule::PartialBlock, "StoreUnAlignPost"));
}

void double_all(int32_t* to, int32_t* from, uint32_t count) {
  RegTensor<int32_t> r;
  while (count > 0) {
    MaskReg mask = UpdateMask<int32_t>(count);
    LoadAlign<int32_t, kUpdate>(r, from, 64);
    Add(r, r, r, mask);
    StoreAlign<int32_t, kUpdate>(to, r, 64, mask);
  }
}

std::vector<Fault> faults_of_doubling(uintptr_t to, uintptr_t from, uint32_t count) {
  return faults_of(
      {}, [=] { double_all(reinterpret_cast<int32_t*>(to), reinterpret_cast<int32_t*>(from), count); });
}

TEST(RegChecks, KeepAccessesInsideUbAndAligned) {
  constexpr uintptr_t kEnd = 248 << 10;
  EXPECT_TRUE(faults_of_doubling(kEnd - 32, kEnd - 32, 8).empty());
  EXPECT_TRUE(reports(faults_of_doubling(kEnd - 32, 0, 9), Rule::OutOfBounds, "StoreAlign"));
  EXPECT_TRUE(reports(faults_of_doubling(0, 2 * kEnd, 1), Rule::OutOfBounds, "LoadAlign"));
  EXPECT_TRUE(reports(faults_of_doubling(0, 260, 1), Rule::Misaligned, "260"));
  alignas(32) static int32_t host[64];
  EXPECT_TRUE(
      reports(faults_of_doubling(reinterpret_cast<uintptr_t>(host), 0, 1), Rule::OutOfBounds, "not into UB"));
  const auto overrun = [] { double_all(ub_at<int32_t>(0, 320), ub_at<int32_t>(512, 512), 128); };
  EXPECT_TRUE(reports(faults_of({}, overrun), Rule::OutOfBounds, "past the end of the tensor"));
}

// Doubles 72 values, while those just after them are still being copied in.
void copy_and_double(bool waits_for_input, bool waits_for_output) {
  static int32_t in[144], out[72];
  const LocalTensor<int32_t> ping(TPosition::VECCALC, 0, 72), pong(TPosition::VECCALC, 288, 72);
  const LocalTensor<int32_t> result(TPosition::VECCALC, 1024, 72);
  in[71] = 21;
  copy(Pipe::MTE2, ping, global(in), 288);
  if (waits_for_input) order<HardEvent::MTE2_V>();
  copy(Pipe::MTE2, pong, global(in + 72), 288);
  __VEC_SCOPE__ {
    double_all(reinterpret_cast<int32_t*>(result.GetPhyAddr()), reinterpret_cast<int32_t*>(ping.GetPhyAddr()),
               72);
  }
  if (waits_for_output) order<HardEvent::V_MTE3>();
  copy(Pipe::MTE3, global(out), result, 288);
  EXPECT_EQ(out[71], 42);
}

TEST(RegChecks, SeeRacesButNotTheUnusedEndOfALoad) {
  run_kernel({}, [] { copy_and_double(true, true); });
  EXPECT_TRUE(reports(faults_of({}, [] { copy_and_double(false, true); }), Rule::PipeRace, "LoadAlign"));
  EXPECT_TRUE(reports(faults_of({}, [] { copy_and_double(true, false); }), Rule::PipeRace, "StoreAlign"));
}

}  // namespace
}  // namespace belay::testing
