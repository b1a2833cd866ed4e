#include <cstdlib>
#include <memory>

#include "belay/device/instruction.h"
#include "fixture.h"

namespace belay::testing {
namespace {

constexpr size_t kPageBytes = 4096;

// A kernel's error marks its process as failed, so those that err run in a child.
class HostMemoryDeathTest : public Acl {
 protected:
  void SetUp() override {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    Acl::SetUp();
  }

  aclError write_from_a_kernel(void* address, int64_t index) {
    const std::function<void()> body = [&] {
      const Region place = global_region(address).offset_by(index);
      *static_cast<uint8_t*>(scalar_address("SetValue", place, 1, Access::Write)) = 7;
    };
    launch(stream, 1, body);
    return aclrtSynchronizeStream(stream);
  }

  void expect_refusal(int64_t index, const char* words) {
    EXPECT_EXIT(_exit(write_from_a_kernel(page.get(), index) == ACL_ERROR_RT_VECTOR_CORE_EXCEPTION ? 0 : 1),
                ::testing::ExitedWithCode(0), words);
  }

  const std::unique_ptr<uint8_t[], decltype(&std::free)> page{
      static_cast<uint8_t*>(std::aligned_alloc(kPageBytes, kPageBytes)), std::free};
};

TEST_F(HostMemoryDeathTest, KernelsReachItOnlyWhileAndWhereItIsRegistered) {
  void* mapped = nullptr;
  ASSERT_OK(aclrtHostRegister(page.get(), 64, ACL_HOST_REGISTER_MAPPED, &mapped));
  ASSERT_OK(write_from_a_kernel(mapped, 63));
  EXPECT_EQ(page[63], 7);
  expect_refusal(64, "1 bytes past the end of 64 bytes of registered host memory");
  ASSERT_OK(aclrtHostUnregister(page.get()));
  expect_refusal(0, "error.*in no device allocation");
}

TEST_F(HostMemoryDeathTest, MistakesInRegisteringAreNamed) {
  const auto refused = [](aclError status, const char* words) {
    return fails(status, ACL_ERROR_INVALID_PARAM, words);
  };
  void* mapped = nullptr;
  EXPECT_TRUE(refused(aclrtHostGetDevicePointer(page.get(), &mapped, 0), "is not registered"));
  EXPECT_TRUE(refused(aclrtHostRegisterV2(&page[8], 8, ACL_HOST_REG_MAPPED), "not a multiple of 4096"));
  EXPECT_TRUE(refused(aclrtHostRegisterV2(page.get(), 8, ACL_HOST_REG_READONLY), "reserved"));
  ASSERT_OK(aclrtHostRegisterV2(page.get(), 64, ACL_HOST_REG_MAPPED));
  EXPECT_TRUE(refused(aclrtHostRegisterV2(page.get(), 8, ACL_HOST_REG_MAPPED), "overlap"));
  ASSERT_OK(aclrtHostGetDevicePointer(&page[8], &mapped, 0));
  EXPECT_EQ(mapped, &page[8]);
  EXPECT_TRUE(refused(aclrtHostUnregister(&page[8]), "not the start"));
  ASSERT_OK(aclrtHostUnregister(page.get()));
}

}  // namespace
}  // namespace belay::testing
