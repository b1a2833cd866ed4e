#include <gtest/gtest.h>

#include "ascendc/host_api/tiling/template_argument.h"
#include "base/context_builder/op_infer_shape_context_builder.h"
#include "base/context_builder/op_tiling_context_builder.h"
#include "op_common/op_host/infershape_broadcast_util.h"
#include "op_common/op_host/infershape_reduce_util.h"
#include "op_common/op_host/util/bfloat16.h"
#include "op_common/op_host/util/math_util.h"
#include "operator/key_schema.h"
#include "operator/log_capture.h"
#include "register/tilingdata_base.h"
#include "tiling/tiling_api.h"

namespace {

using gert::Shape;
using Ops::Base::ToString;

BEGIN_TILING_DATA_DEF(Inner)
TILING_DATA_FIELD_DEF(uint16_t, depth);
END_TILING_DATA_DEF;

BEGIN_TILING_DATA_DEF(Outer)
TILING_DATA_FIELD_DEF(uint8_t, flag);
TILING_DATA_FIELD_DEF_ARR(float, 2, scales);
TILING_DATA_FIELD_DEF_STRUCT(Inner, inner);
TILING_DATA_FIELD_DEF(int32_t, last);
END_TILING_DATA_DEF;

struct OuterBytes {
  uint8_t flag;
  float scales[2];
  alignas(8) uint16_t depth;
  alignas(8) int32_t last;
};

TEST(TilingRecord, IsSavedWithTheLayoutOfAStruct) {
  Outer original;
  const float scales[] = {0.5f, 2};
  original.set_flag(1);
  original.set_scales(scales);
  original.inner.set_depth(7);
  original.set_last(-3);
  const Outer copy = original;

  OuterBytes saved{};
  ASSERT_EQ(copy.GetDataSize(), sizeof saved);
  copy.SaveToBuffer(&saved, sizeof saved);
  EXPECT_EQ(saved.flag, 1);
  EXPECT_EQ(saved.scales[1], 2);
  EXPECT_EQ(saved.depth, 7);
  EXPECT_EQ(saved.last, -3);
}

TEST(TilingRecord, IsFilledInThroughACopy) {
  Outer record, helper;
  helper.inner = record.inner;
  helper.inner.set_depth(5);
  OuterBytes saved{};
  record.SaveToBuffer(&saved, sizeof saved);
  EXPECT_EQ(saved.depth, 5);
}

TEST(TilingRecord, WritesThroughToABuffer) {
  OuterBytes buffer{};
  Outer record;
  record.SetDataPtr(&buffer);
  record.inner.set_depth(9);
  record.get_scales()[0] = 4;
  EXPECT_EQ(buffer.depth, 9);
  EXPECT_EQ(buffer.scales[0], 4);
}

ASCENDC_TPL_ARGS_DECL(Keys, ASCENDC_TPL_UINT_DECL(RANK, 3, ASCENDC_TPL_UI_MIX, 1, 2, 4, 8),
                      ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT, C_DT_INT32, ASCENDC_TPL_INPUT(0)),
                      ASCENDC_TPL_BOOL_DECL(SPLIT, 0, 1));
// The host does not read it, so a slip in it does no harm.
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_BOOL_SEL(SPLIT, 0)); ASCENDC_TPL_BOOL_SEL(SPLIT, 1));

TEST(TemplateKey, PacksPositionsFromTheLowBitsAndUnpacksThem) {
  const uint64_t key = GET_TPL_TILING_KEY(8, ge::DT_INT32, true);
  EXPECT_EQ(key, 3 | 3 << 3 | 1 << 11);
  EXPECT_EQ(belay::decode_key({g_tilingDeclareParams, {g_tilingDeclareParams}}, key).arguments,
            "8, int32_t, 1");
}

TEST(TemplateKey, NamesAValueThatIsNotDeclared) {
  const belay::LogCapture log;
  EXPECT_EQ(GET_TPL_TILING_KEY(5, ge::DT_INT32, 0), INVALID_TILING_KEY);
  EXPECT_EQ(log.errors, "\n  RANK is 5, but is declared as one of [2, 3, 4, 8]");
}

TEST(HostFloats, TakeBitsOnlyWhenTold) {
  using Ops::Base::bfloat16;
  EXPECT_EQ(bfloat16(0x4040, bfloat16::from_bits()), 3.0f);
  EXPECT_EQ(bfloat16(uint16_t{3}), 3.0f);
}

TEST(TemporarySizes, FollowTheReference) {
  const ge::Shape shape({4, 1024});
  uint32_t most = 1, least = 1, nodes = 0, extra = 1;
  AscendC::GetLogMaxMinTmpSize(shape, 2, false, most, least);
  EXPECT_EQ(most + least, 0);
  AscendC::GetLog2MaxMinTmpSize(shape, 2, false, most, least);
  EXPECT_GT(least, 0);
  AscendC::GetAtanhMaxMinTmpSize(shape, 4, false, most, least);
  AscendC::GetAtanhTmpBufferFactorSize(4, nodes, extra);
  EXPECT_GT(nodes, 0);
  EXPECT_EQ(most, nodes * 4096 * 4 + extra);
  EXPECT_LT(least, most);
}

TEST(ShapeInference, Broadcasts) {
  const struct {
    Shape a, b;
    const char* result;
  } cases[] = {
      {{2, 3, 4}, {3, 4}, "[2, 3, 4]"},
      {{4, 1}, {8}, "[4, 8]"},
      {{}, {}, "[]"},
      {{0}, {1}, "[0]"},
      {{-1}, {1}, "[-1]"},
      {{-1}, {5}, "[5]"},
      {{-1}, {-1}, "[-1]"},
      {{-2}, {3, 4}, "[-2]"},
      {{3}, {5}, "refused"},
      {{0}, {2}, "refused"},
  };
  for (const auto& [a, b, expected] : cases) {
    for (const bool swap : {false, true}) {
      Shape result;
      const bool fits = Ops::Base::BroadcastShape(swap ? &b : &a, swap ? &a : &b, &result);
      EXPECT_EQ(fits ? ToString(result) : "refused", expected) << ToString(a) << ToString(b);
    }
  }
}

TEST(ShapeInference, ReducesAlongAConstantInput) {
  int32_t axes[] = {-1, 0};
  gert::Tensor x({{2, 3, 4}, {2, 3, 4}}, {}, ge::DT_FLOAT);
  gert::Tensor axes_tensor({{2}, {2}}, {}, gert::kOnHost, ge::DT_INT32, axes);
  EXPECT_EQ(axes_tensor.GetTensorData().GetAddr(), axes);
  for (const bool keep : {false, true}) {
    auto holder = gert::OpInferShapeContextBuilder()
                      .IONum(2, 1)
                      .InputTensors({&x, &axes_tensor})
                      .AppendAttr(keep)
                      .Build();
    ASSERT_EQ(Ops::Base::InferShape4Reduce(holder.GetContext()), ge::GRAPH_SUCCESS);
    EXPECT_EQ(ToString(*holder.GetContext()->GetOutputShape(0)), keep ? "[1, 3, 1]" : "[3]");
  }
}

TEST(TilingContext, FindsOptionalAndDynamicInputsAndAttributes) {
  gert::Tensor first({{1}, {1}}, {}, ge::DT_FLOAT);
  gert::Tensor second({{2}, {2}}, {}, ge::DT_BF16);
  auto holder = gert::OpTilingContextBuilder()
                    .IOInstanceNum({0, 2}, {})
                    .InputTensors({&first, &second})
                    .AppendAttr(ge::AscendString("same"))
                    .AppendAttr(std::vector<std::vector<int64_t>>{{1}, {2, 3}})
                    .TilingDataSize(8)
                    .Build();
  gert::TilingContext* context = holder.GetContext();
  EXPECT_EQ(context->GetOptionalInputShape(0), nullptr);
  EXPECT_EQ(context->GetDynamicInputDesc(1, 1)->GetDataType(), ge::DT_BF16);
  EXPECT_EQ(context->GetDynamicInputDesc(1, 2), nullptr);
  EXPECT_STREQ(context->GetAttrs()->GetStr(0), "same");
  EXPECT_EQ(static_cast<const int64_t*>(context->GetAttrs()->GetListListInt(1)->Get(1)->GetData())[1], 3);
  EXPECT_EQ(context->GetAttrs()->GetInt(2), nullptr);
  EXPECT_EQ(context->GetTilingData<OuterBytes>(), nullptr);
  EXPECT_NE(context->GetTilingData<int32_t>(), nullptr);
  EXPECT_EQ(context->GetRawTilingData()->GetDataSize(), 4);
}

TEST(Logging, WordsInvalidParameters) {
  const belay::LogCapture log;
  OP_LOGE_FOR_INVALID_DTYPE("Op", "x{}", ToString(ge::DT_BF16), "DT_FLOAT");
  OP_LOGE_FOR_INVALID_TENSORNUM(std::string("Op"), "xs", 3, "2");
  EXPECT_EQ(log.errors, "\n  x{} has dtype DT_BF16; expected DT_FLOAT\n  xs has tensor count 3; expected 2");
}

TEST(Sizes, FollowTheReference) {
  EXPECT_EQ(ge::GetSizeByDataType(ge::DT_INT4), 1004);
  EXPECT_EQ(ge::GetSizeByDataType(ge::DT_STRING), -1);
  EXPECT_EQ(ge::GetSizeInBytes(3, ge::DT_INT4), 2);
  EXPECT_STREQ(ge::GetFormatName(ge::FORMAT_FRACTAL_Z_3D), "FRACTAL_Z_3D");
  EXPECT_EQ(ge::FORMAT_FRACTAL_Z_3D, 33);
  EXPECT_EQ(Ops::Base::CeilDiv(-7, 2), -3);
  EXPECT_EQ(Ops::Base::CeilDiv(7, 0), 7);
  EXPECT_EQ(Ops::Base::CeilAlign(7, 0), 0);
}

}  // namespace
