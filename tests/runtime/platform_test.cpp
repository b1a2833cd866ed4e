#include <cstdlib>

#include "fixture.h"
#include "platform/platform_info.h"
#include "tiling/platform/platform_ascendc.h"

namespace belay::testing {
namespace {

using namespace platform_ascendc;

uint64_t size_of(const PlatformAscendC& platform, CoreMemType type) {
  uint64_t size = 0;
  platform.GetCoreMemSize(type, size);
  return size;
}

TEST(Platform, DescribesTheDefaultChipWithoutInit) {
  fe::PlatFormInfos infos;
  PlatformAscendC platform(&infos);
  EXPECT_EQ(platform.GetCoreNumAic(), 24);
  EXPECT_EQ(platform.GetCoreNum(), 48);
  EXPECT_EQ(platform.GetSocVersion(), SocVersion::ASCEND910B);
  EXPECT_EQ(platform.CalcTschNumBlocks(41, 24, 48), 21);
  platform.ReserveLocalMemory(ReservedSize::RESERVED_SIZE_16K);
  EXPECT_EQ(size_of(platform, CoreMemType::UB), 176 * 1024);
}

TEST(Platform, TheManagerNamesTheCurrentChip) {
  fe::PlatformInfo info;
  fe::OptionalInfo optional;
  ASSERT_EQ(fe::PlatformInfoManager::Instance().GetPlatformInfoWithOutSocVersion(info, optional), 0);
  EXPECT_EQ(info.str_info.short_soc_version, "Ascend910B");
  EXPECT_EQ(info.soc_info.ai_core_cnt, 24);
}

TEST(Platform, AFakedChipOverridesOnlyWhatItSets) {
  fe::PlatFormInfos infos;
  infos.SetPlatformRes("SoCInfo", {{"ai_core_cnt", "56"}});
  infos.SetPlatformRes("AICoreSpec", {{"ub_size", "262144"}});
  infos.SetPlatformRes("version", {{"Short_SoC_version", "ascend950"}});
  const PlatformAscendC platform(&infos);
  EXPECT_EQ(platform.GetCoreNumAiv(), 56);
  EXPECT_EQ(platform.GetCurNpuArch(), NpuArch::DAV_3510);
  EXPECT_EQ(size_of(platform, CoreMemType::UB), 262144);
  std::map<std::string, std::string> spec;
  ASSERT_TRUE(infos.GetPlatformRes("AICoreSpec", spec));
  EXPECT_EQ(spec["ub_size"], "262144");
  EXPECT_EQ(spec["l1_size"], "524288");
}

TEST(PlatformDeathTest, TheChipComesFromTheVariableOrElseFromTheCode) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto print_chip = [](const char* variable) {
    setenv("BELAY_SOC", variable, 1);
    register_architecture(Arch::Dav3510);
    if (aclInit(nullptr) != ACL_SUCCESS) _exit(1);
    fprintf(stderr, "%s %u", aclrtGetSocName(), PlatformAscendCManager::GetInstance()->GetCoreNumAiv());
    _exit(0);
  };
  EXPECT_EXIT(print_chip(""), ::testing::ExitedWithCode(0), "Ascend950PR_9579 56");
  EXPECT_EXIT(print_chip("ascend950pr_9599"), ::testing::ExitedWithCode(0), "Ascend950PR_9599 72");
  EXPECT_EXIT(print_chip("Ascend1"), ::testing::ExitedWithCode(1), "unknown chip 'Ascend1'");
}

TEST_F(Acl, ACoreLimitHoldsUntilItIsReset) {
  uint32_t cores = 0;
  EXPECT_TRUE(
      fails(aclrtSetDeviceResLimit(0, ACL_RT_DEV_RES_CUBE_CORE, 25), ACL_ERROR_INVALID_PARAM, "has 24"));
  ASSERT_OK(aclrtSetDeviceResLimit(0, ACL_RT_DEV_RES_VECTOR_CORE, 6));
  ASSERT_OK(aclrtGetResInCurrentThread(ACL_RT_DEV_RES_VECTOR_CORE, &cores));
  EXPECT_EQ(cores, 6);
  ASSERT_OK(aclrtResetDeviceResLimit(0));
  ASSERT_OK(aclrtGetResInCurrentThread(ACL_RT_DEV_RES_VECTOR_CORE, &cores));
  EXPECT_EQ(cores, 48);
}

TEST(Float16, RoundsToNearestEven) {
  EXPECT_EQ(aclFloatToFloat16(2049.0F), 0x6800);
  EXPECT_EQ(aclFloatToFloat16(2051.0F), 0x6802);
  EXPECT_EQ(aclFloatToFloat16(1e6F), 0x7c00);
  EXPECT_EQ(aclFloat16ToFloat(0x0001), 0x1p-24F);
}

}  // namespace
}  // namespace belay::testing
