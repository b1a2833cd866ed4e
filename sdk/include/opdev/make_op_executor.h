// The macros with which a hand-written aclnn function fills its executor.
#pragma once

#include <mutex>

#include "belay/operator/aclnn_launch.h"
#include "opdev/data_type_utils.h"
#include "opdev/op_executor.h"
#include "opdev/op_log.h"
#include "opdev/platform.h"
#include "opdev/shape_utils.h"

// The vendor's header does this, and operators count on it.
using namespace std;

namespace op {

enum CoreType { AI_CORE };

// These choose among binaries built with other precision options. A kernel has one build here.
enum class OpExecMode : uint32_t { OP_EXEC_MODE_DEFAULT, OP_EXEC_MODE_HF32 };
enum class OpImplMode : uint32_t {
  IMPL_MODE_DEFAULT = 0x1,
  IMPL_MODE_HIGH_PERFORMANCE = 0x2,
  IMPL_MODE_HIGH_PRECISION = 0x4,
  IMPL_MODE_SUPER_PERFORMANCE = 0x8,
  IMPL_MODE_SUPPORT_OUT_OF_BOUND_INDEX = 0x10,
  IMPL_MODE_ENABLE_FLOAT32_EXECUTION = 0x20,
  IMPL_MODE_ENABLE_HI_FLOAT32_EXECUTION = 0x40,
  IMPL_MODE_KEEP_FP16 = 0x80,
};

// Steps that copy.
aclnnStatus CopyNpuToNpu(const aclTensor* src, const aclTensor* dst, aclOpExecutor* executor);
const aclTensor* CopyToNpu(const aclTensor* src, aclOpExecutor* executor);
// At once, into memory that the caller frees.
const aclTensor* CopyToNpuSync(const aclTensor* src, aclOpExecutor* executor);

namespace internal {
struct AicpuTaskSpace {
  template <class... Options>
  explicit AicpuTaskSpace(const Options&...) {}
};
}  // namespace internal

}  // namespace op

#define CREATE_EXECUTOR() UniqueExecutor()
#define OP_TYPE_REGISTER(type)

#define L2_DFX_PHASE_1(api, ...) const ::belay::FirstPhase belay_first_phase(__func__);
#define L2_DFX_PHASE_2(api)
#define L0_DFX(...)

#define OP_INPUT(...)     \
  ::belay::LaunchInputs { \
    {                     \
      __VA_ARGS__         \
    }                     \
  }
#define OP_OUTPUT(...)     \
  ::belay::LaunchOutputs { \
    {                      \
      __VA_ARGS__          \
    }                      \
  }
#define OP_ATTR(...) ::belay::launch_attributes(__VA_ARGS__)
#define OP_ATTR_NAMES ::op::FVector<std::string>
#define OP_EMPTY_ARG \
  ::belay::Unneeded {}
#define OP_OPTION(...) OP_EMPTY_ARG
#define OP_MODE(...) OP_EMPTY_ARG
// The definition says which outputs' shapes the kernel computes.
#define OP_OUTSHAPE(...) OP_EMPTY_ARG

#define INFER_SHAPE(type, ...) ::belay::infer_launch(#type, ::belay::Launch(__VA_ARGS__))
#define ADD_TO_LAUNCHER_LIST_AICORE(type, ...) \
  ::belay::add_launch(executor, #type, ::belay::Launch(__VA_ARGS__))
#define ADD_TO_LAUNCHER_LIST_AICPU(type, ...) ::belay::refuse_launch(executor, #type, "the AI CPU")
#define ADD_TO_LAUNCHER_LIST_DSA(type, ...) ::belay::refuse_launch(executor, #type, "the DSA unit")
