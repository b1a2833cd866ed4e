#include "operator/survey.h"

#include <gtest/gtest.h>

#include <random>

#include "operator/names.h"
#include "support/error.h"

namespace belay {
namespace {

constexpr std::string_view kSource = R"(
  ASCENDC_TPL_ARGS_DECL(Op, ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT16, (100000000 + (0))),
                        ASCENDC_TPL_UINT_DECL(MODE, 4, 0, 1, 0x10, 18UL), ASCENDC_TPL_BOOL_DECL(SPLIT, false, true),);
  ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_KERNEL_TYPE_SEL(7), ASCENDC_TPL_DATATYPE_SEL(T, C_DT_FLOAT16),
                                       ASCENDC_TPL_UINT_SEL(MODE, 1, 17, 18), ASCENDC_TPL_BOOL_SEL(SPLIT, 1),
                                       ASCENDC_TPL_TILING_STRUCT_SEL(Other)));
  void kernel() { REGISTER_TILING_DEFAULT(ns::Data<4, 2>); if (TILING_KEY_IS(3) || TILING_KEY_IS((10UL))) {} }
)";

TEST(Survey, ReadsWhatASourceDeclares) {
  const Survey survey = survey_source(kSource);
  EXPECT_EQ(survey.keys, (std::set<uint64_t>{3, 10}));
  EXPECT_TRUE(survey.tiling_struct.starts_with("ns::Data<4,"));
  ASSERT_TRUE(survey.schema);
  const uint64_t key = first_key(*survey.schema);
  EXPECT_EQ(key, 1 | 1 << 8 | 1 << 12);
  EXPECT_EQ(decode_key(*survey.schema, key).arguments, "::belay::Half, 17, 1");
  EXPECT_EQ(decode_key(*survey.schema, key).kernel_type, 7);
  EXPECT_THROW(decode_key(*survey.schema, key ^ 1 << 12), Error);
  EXPECT_THROW(decode_key(*survey.schema, key | 1 << 13), Error);
}

TEST(Survey, ReadsFieldsThatLackACommaBetweenThem) {
  const Survey survey = survey_source(
      "ASCENDC_TPL_ARGS_DECL(Op, ASCENDC_TPL_BOOL_DECL(A, 0, 1) ASCENDC_TPL_BOOL_DECL(B, 0, 1))"
      "ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_BOOL_SEL(A, 0) ASCENDC_TPL_BOOL_SEL(B, 1))");
  ASSERT_TRUE(survey.schema);
  EXPECT_EQ(decode_key(*survey.schema, first_key(*survey.schema)).arguments, "0, 1");
}

TEST(Survey, TrustsNoListOfKeysWithANameInIt) {
  EXPECT_TRUE(survey_source("TILING_KEY_IS(1) TILING_KEY_IS(kOther)").keys.empty());
}

TEST(Survey, AnswersOrRefusesDamagedSources) {
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string source(kSource);
    source.erase(random() % source.size(), random() % 12);
    source.insert(random() % source.size(), 1, "(),09<\"#"[random() % 8]);
    try {
      const Survey survey = survey_source(source);
      if (survey.schema) decode_key(*survey.schema, first_key(*survey.schema));
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
  EXPECT_LT(refused, 2000);
}

TEST(Names, FollowTheReferencesTable) {
  EXPECT_EQ(snake_case("Conv2DCustom"), "conv2_d_custom");
  EXPECT_EQ(snake_case("GRUCell"), "gru_cell");
  EXPECT_EQ(snake_case("AbcAAc"), "abc_a_ac");
  EXPECT_THROW(identifier("port name", "x); system(\"\""), Error);
}

}  // namespace
}  // namespace belay
