#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <random>
#include <thread>
#include <vector>

#include "device/global_memory.h"
#include "fixture.h"
#include "securec.h"

namespace belay::testing {
namespace {

TEST(GlobalMemory, FindsEveryLiveAllocationFromSeveralThreads) {
  const auto churn = [](unsigned seed) {
    std::mt19937 random(seed);
    std::vector<Extent> live;
    for (int step = 0; step < 3000; ++step) {
      const uint64_t bytes = 1 + random() % (uint64_t{2} << random() % 23);
      std::byte* data = allocate_global(bytes, bytes, 0);
      ASSERT_EQ(reinterpret_cast<uintptr_t>(data) % 512, 0);
      live.push_back({data, data + bytes});
      std::swap(live[random() % live.size()], live.back());
      for (const std::byte* probe :
           {live.back().begin, live.back().begin + random() % live.back().size(), live.back().end}) {
        const auto found = find_allocation(probe);
        ASSERT_TRUE(found && !found->freed && found->extent.begin == live.back().begin &&
                    found->extent.end == live.back().end);
      }
      if (live.size() < 40) continue;
      free_global(live.back().begin, random() % 2 != 0 ? Reuse::Late : Reuse::AtOnce);
      live.pop_back();
    }
    for (const Extent& extent : live) free_global(extent.begin, Reuse::AtOnce);
  };
  const std::jthread other(churn, 1);
  churn(2);
}

TEST(GlobalMemory, KnowsNoOtherAddresses) {
  const int local = 0;
  EXPECT_FALSE(find_allocation(&local));
  EXPECT_FALSE(find_allocation(nullptr));
  EXPECT_FALSE(find_allocation(reinterpret_cast<void*>(~uintptr_t{0})));
}

TEST(GlobalMemory, HeldBackBlocksAreNotUsedAgainAtOnce) {
  std::byte* first = allocate_global(1000, 1000, 0);
  const uint64_t serial = free_global(first, Reuse::AtOnce).serial;
  ASSERT_EQ(allocate_global(1000, 1000, 0), first);
  EXPECT_NE(free_global(first, Reuse::Late).serial, serial);
  std::byte* second = allocate_global(1000, 1000, 0);
  EXPECT_TRUE(find_allocation(first)->freed);
  free_global(second, Reuse::AtOnce);
}

TEST(GlobalMemoryDeathTest, SharedMemoryCanBeMappedThroughItsFile) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto maps = [] {
    const std::byte* earlier = allocate_global(64, 64, 0);
    share_global_memory();
    allocate_global(3 << 20, 3 << 20, 0);
    std::byte* data = allocate_global(64, 64, 0);
    data[5] = std::byte{42};
    const SharedPart part = find_shared_part(data).value();
    const auto* view = static_cast<std::byte*>(
        mmap(nullptr, part.extent.size(), PROT_READ, MAP_SHARED, part.descriptor, part.file_offset));
    return !find_shared_part(earlier) && view[data + 5 - part.extent.begin] == std::byte{42};
  };
  EXPECT_EXIT(_exit(maps() ? 0 : 1), ::testing::ExitedWithCode(0), "");
}

TEST_F(Acl, AReductionCombinesTheSourceIntoTheDestination) {
  int32_t* values = nullptr;
  ASSERT_OK(aclrtMemAllocManaged(&values, 16));
  std::ranges::copy(std::array{1, 9, 5, 2}, values);
  const auto reduce = [&](uint64_t bytes, aclrtReduceKind kind, aclDataType type = ACL_INT32) {
    return aclrtReduceAsync(values, values + 2, bytes, kind, type, stream, nullptr);
  };
  ASSERT_OK(reduce(8, ACL_RT_MEMCPY_SDMA_AUTOMATIC_MAX));
  ASSERT_OK(reduce(8, ACL_RT_MEMCPY_SDMA_AUTOMATIC_SUM));
  ASSERT_OK(aclrtSynchronizeStream(stream));
  EXPECT_EQ(std::vector(values, values + 4), std::vector({10, 11, 5, 2}));
  EXPECT_TRUE(fails(reduce(6, ACL_RT_MEMCPY_SDMA_AUTOMATIC_SUM), ACL_ERROR_INVALID_PARAM, "whole elements"));
  EXPECT_TRUE(fails(reduce(8, ACL_RT_MEMCPY_SDMA_AUTOMATIC_SUM, ACL_INT64), ACL_ERROR_INVALID_PARAM,
                    "cannot reduce"));
  ASSERT_OK(aclrtFree(values));
}

TEST_F(Acl, FreshMemoryHoldsNaNAndDocumentedPadding) {
  float* data = nullptr;
  ASSERT_OK(aclrtMalloc(&data, 100));
  EXPECT_TRUE(std::all_of(data, data + 25, [](float value) { return std::isnan(value); }));
  EXPECT_EQ(find_allocation(data)->readable_bytes, 160);
  ASSERT_OK(aclrtFree(data));
}

TEST_F(Acl, LargeAllocationsAreBackedLazily) {
  constexpr size_t kBytes = size_t{6} << 30;
  char* data = nullptr;
  ASSERT_OK(aclrtMalloc(&data, kBytes));
  unsigned char resident = 1;
  ASSERT_EQ(mincore(data + kBytes / 2, 1, &resident), 0);
  EXPECT_EQ(resident & 1, 0);
  size_t free = 0, total = 0;
  ASSERT_OK(aclrtGetMemInfo(ACL_HBM_MEM, &free, &total));
  EXPECT_EQ(total - free, kBytes);
  ASSERT_OK(aclrtFree(data));
}

TEST_F(Acl, ImpossibleAllocationsNameTheCause) {
  void* data = nullptr;
  EXPECT_TRUE(fails(aclrtMalloc(&data, 0, ACL_MEM_MALLOC_HUGE_FIRST), ACL_ERROR_INVALID_PARAM, "size is 0"));
  EXPECT_TRUE(fails(aclrtMalloc(&data, SIZE_MAX, ACL_MEM_MALLOC_HUGE_FIRST), ACL_ERROR_RT_MEMORY_ALLOCATION,
                    "64 GiB"));
  EXPECT_TRUE(fails(aclrtMallocHost(&data, SIZE_MAX), ACL_ERROR_RT_MEMORY_ALLOCATION, "out of memory"));
  EXPECT_TRUE(fails(aclrtMalloc(nullptr, 8, ACL_MEM_MALLOC_HUGE_FIRST), ACL_ERROR_INVALID_PARAM, "null"));
  EXPECT_EQ(data, nullptr);
}

TEST_F(Acl, BadPointersNameTheCause) {
  char host[256] = {};
  char* data = nullptr;
  ASSERT_OK(aclrtMalloc(&data, 64));
  const auto refused = [](aclError status, const char* text) {
    return fails(status, ACL_ERROR_INVALID_PARAM, text);
  };
  EXPECT_TRUE(refused(aclrtMemcpy(data, 256, host, 256, ACL_MEMCPY_HOST_TO_DEVICE), "past the end"));
  EXPECT_TRUE(refused(aclrtMemcpy(data, 8, host, 16, ACL_MEMCPY_HOST_TO_DEVICE), "do not fit"));
  EXPECT_TRUE(refused(aclrtMemcpy(data, 8, nullptr, 8, ACL_MEMCPY_HOST_TO_DEVICE), "src is null"));
  EXPECT_TRUE(refused(aclrtMemset(data + 60, 64, 0, 64), "past the end"));
  EXPECT_TRUE(refused(aclrtFree(nullptr), "null"));
  EXPECT_TRUE(refused(aclrtFree(host), "not allocated"));
  EXPECT_TRUE(refused(aclrtFree(data + 8), "8 bytes past the start"));
  EXPECT_TRUE(refused(aclrtFreeHost(data), "device memory"));
  ASSERT_OK(aclrtFree(data));
  EXPECT_TRUE(refused(aclrtFree(data), "already freed"));
  EXPECT_TRUE(refused(aclrtMemcpy(host, 8, data, 8, ACL_MEMCPY_DEVICE_TO_HOST), "was freed"));
}

TEST_F(Acl, CopiesWithUnpinnedMemoryFinishBeforeTheyReturn) {
  std::vector<char> source(24), rows(12);
  std::iota(source.begin(), source.end(), 0);
  void* data = nullptr;
  ASSERT_OK(aclrtMalloc(&data, 24));
  ASSERT_OK(aclrtMemcpyAsync(data, 24, source.data(), 24, ACL_MEMCPY_HOST_TO_DEVICE, stream));
  ASSERT_OK(aclrtMemsetAsync(data, 24, 99, 2, stream));
  ASSERT_OK(aclrtMemcpy2dAsync(rows.data(), 4, data, 8, 3, 3, ACL_MEMCPY_DEVICE_TO_HOST, stream));
  EXPECT_EQ(rows, (std::vector<char>{99, 99, 2, 0, 8, 9, 10, 0, 16, 17, 18, 0}));
  ASSERT_OK(aclrtFree(data));
}

TEST(SecureC, RefusesWhatDoesNotFit) {
  char text[6] = "abcde";
  EXPECT_NE(memcpy_s(text, 6, "too long", 8), EOK);
  EXPECT_EQ(strcpy_s(text, 6, "ab"), EOK);
  EXPECT_EQ(strncat_s(text, 6, "cdefg", 3), EOK);
  EXPECT_STREQ(text, "abcde");
  EXPECT_NE(strcat_s(text, 6, "f"), EOK);
  EXPECT_EQ(sprintf_s(text, 6, "%d", 12345), 5);
  EXPECT_EQ(sprintf_s(text, 6, "%d", 123456), -1);
  EXPECT_STREQ(text, "");
}

}  // namespace
}  // namespace belay::testing
