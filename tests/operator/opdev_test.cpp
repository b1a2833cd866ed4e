// The interface of hand-written aclnn functions.

#include <gmock/gmock.h>

#include "acl/acl.h"
#include "aclnn_kernels/contiguous.h"
#include "aclnn_kernels/transdata.h"

namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class HandWritten : public testing::Test {
 protected:
  void SetUp() override { ASSERT_EQ(aclrtSetDevice(0), ACL_SUCCESS); }
  void TearDown() override {
    for (const aclTensor* tensor : callers_) aclDestroyTensor(tensor);
  }

  aclTensor* tensor(std::vector<int32_t>& values, const std::vector<int64_t>& shape,
                    const int64_t* strides = nullptr, int64_t offset = 0) {
    const int64_t stored = std::ssize(values);
    return callers_.emplace_back(aclCreateTensor(shape.data(), shape.size(), ACL_INT32, strides, offset,
                                                 ACL_FORMAT_ND, &stored, 1, values.data()));
  }
  const aclIntArray* ints(const std::vector<int64_t>& values) {
    return steps_->AllocIntArray(values.data(), values.size());
  }

  // Copies `result` to `out_` as a last step, and ends the first phase.
  aclOpExecutor* finish(const aclTensor* result) {
    out_.assign(result->Size(), -1);
    EXPECT_NE(l0op::ViewCopy(result, tensor(out_, op::ToShapeVector(result->GetViewShape())), steps_),
              nullptr);
    aclOpExecutor* executor = nullptr;
    owner_.ReleaseTo(&executor);
    return executor;
  }
  const std::vector<int32_t>& run(aclOpExecutor* executor) {
    EXPECT_EQ(CommonOpExecutorRun(nullptr, 0, executor, nullptr), ACLNN_SUCCESS);
    EXPECT_EQ(aclrtSynchronizeDevice(), ACL_SUCCESS);
    return out_;
  }
  const std::vector<int32_t>& values_of(const aclTensor* result) { return run(finish(result)); }

  UniqueExecutor owner_ = CREATE_EXECUTOR();
  aclOpExecutor* steps_ = owner_.get();
  std::vector<int32_t> six_ = {0, 1, 2, 3, 4, 5}, out_;
  std::vector<aclTensor*> callers_;
};

TEST_F(HandWritten, ContiguousGathersAView) {
  const int64_t strides[] = {1, 3};
  const aclTensor* dense = l0op::Contiguous(tensor(six_, {2, 2}, strides, 1), steps_);
  EXPECT_TRUE(op::IsContiguous(dense));
  EXPECT_THAT(values_of(dense), ElementsAre(1, 4, 2, 5));
}

TEST_F(HandWritten, MovementsCompose) {
  const aclTensor* x = l0op::Reshape(tensor(six_, {6}), ints({2, -1}), steps_);
  x = l0op::Slice(l0op::Transpose(x, ints({1, 0}), steps_), ints({1, 0}), ints({-1, 2}), steps_);
  x = l0op::Pad(x, steps_->ConvertToTensor(ints({0, 0, 1, 0}), ge::DT_INT32), steps_);
  EXPECT_EQ(x->GetViewShape(), op::Shape({2, 3}));
  EXPECT_THAT(values_of(x), ElementsAre(0, 1, 4, 0, 2, 5));
}

TEST_F(HandWritten, HostValuesAreCastAtOnce) {
  const float values[] = {2.9F, -2.9F};
  const aclTensor* whole =
      l0op::Cast(steps_->ConvertToTensor(values, 2, ge::DT_DOUBLE), ge::DT_INT32, steps_);
  EXPECT_EQ(static_cast<const int32_t*>(whole->GetData())[1], -2);
  EXPECT_THAT(values_of(op::CopyToNpu(whole, steps_)), ElementsAre(2, -2));
}

TEST_F(HandWritten, ViewsFollowATensorThatMoves) {
  aclTensor* x = tensor(six_, {6});
  aclOpExecutor* executor = finish(steps_->CreateView(x, {2}, 3));
  ASSERT_EQ(aclSetAclOpExecutorRepeatable(executor), OK);
  EXPECT_THAT(run(executor), ElementsAre(3, 4));
  std::vector<int32_t> others = {10, 11, 12, 13, 14, 15};
  ASSERT_EQ(aclSetInputTensorAddr(executor, 0, x, others.data()), OK);
  EXPECT_THAT(run(executor), ElementsAre(13, 14));
  aclDestroyAclOpExecutor(executor);
}

TEST_F(HandWritten, RefusalsNameTheirCause) {
  const aclTensor* x = tensor(six_, {2, 3});
  aclOpExecutor* executor = steps_;
  {
    L2_DFX_PHASE_1(aclnnBad, DFX_IN(x), DFX_OUT());
    EXPECT_EQ(l0op::Reshape(x, op::Shape({4}), executor), nullptr);
    EXPECT_EQ(l0op::Transpose(x, ints({1, 1}), executor), nullptr);
    EXPECT_EQ(l0op::Slice(x, ints({0, 2}), ints({1, 2}), executor), nullptr);
    EXPECT_EQ(l0op::TransData(x, ge::FORMAT_FRACTAL_NZ, 1, executor), nullptr);
    EXPECT_EQ(l0op::Contiguous(nullptr, executor), nullptr);
    EXPECT_EQ(
        ADD_TO_LAUNCHER_LIST_AICORE(Unheard, OP_INPUT(x, nullptr), OP_OUTPUT(x), OP_ATTR(1, true, "text")),
        ACLNN_ERR_INNER_FIND_KERNEL_ERROR);
  }
  const std::string message = aclGetRecentErrMsg();
  for (const char* cause : {"Reshape: a tensor of [2, 3] cannot take the shape [4]", "[1, 1] is not an order",
                            "leaves [2, 3] along axis 1", "ND to FRACTAL_NZ", "Contiguous: the input is null",
                            "no installed package defines the operator Unheard"})
    EXPECT_THAT(message, HasSubstr(cause));
}

TEST_F(HandWritten, ScalarsConvertAndOverflow) {
  EXPECT_EQ(steps_->AllocScalar(-2.75)->ToInt64(), -2);
  EXPECT_EQ(steps_->AllocScalar(op::fp16_t(1.5F))->ToComplex64(), std::complex(1.5F));
  EXPECT_TRUE(steps_->AllocScalar(128)->CheckOverflows<int8_t>());
  EXPECT_FALSE(steps_->AllocScalar(-128)->CheckOverflows<int8_t>());
  EXPECT_FALSE(steps_->AllocScalar(INT64_MAX)->CheckOverflows<int64_t>());
  EXPECT_TRUE(steps_->AllocScalar(7e4F)->CheckOverflows<op::fp16_t>());
  EXPECT_FALSE(steps_->AllocScalar(HUGE_VAL)->CheckOverflows<op::fp16_t>());
}

TEST(Promotion, FollowsTheVendorsTable) {
  EXPECT_EQ(op::PromoteType(ge::DT_FLOAT16, ge::DT_BF16), ge::DT_FLOAT);
  EXPECT_EQ(op::PromoteType(ge::DT_INT8, ge::DT_UINT8), ge::DT_INT16);
  EXPECT_EQ(op::PromoteType(ge::DT_INT64, ge::DT_FLOAT16), ge::DT_FLOAT16);
  EXPECT_EQ(op::PromoteType(ge::DT_BF16, ge::DT_COMPLEX32), ge::DT_COMPLEX32);
  EXPECT_EQ(op::PromoteType(ge::DT_UINT32, ge::DT_FLOAT), ge::DT_UNDEFINED);
  EXPECT_TRUE(op::CanCast(ge::DT_DOUBLE, ge::DT_FLOAT16));
  EXPECT_FALSE(op::CanCast(ge::DT_FLOAT16, ge::DT_INT64));
}

}  // namespace
