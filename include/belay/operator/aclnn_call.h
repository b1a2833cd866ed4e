#pragma once

// What the generated aclnn functions call.

#include <initializer_list>

#include "aclnn/acl_meta.h"

namespace belay {

// One argument of the first phase.
struct AclnnArgument {
  enum class Kind : uint8_t { Tensor, Tensors, Scalar, Scalars, Ints, Floats, Bools, Text, Int, Float, Bool };

  AclnnArgument(const aclTensor* value) : kind(Kind::Tensor), pointer(value) {}
  AclnnArgument(const aclTensorList* value) : kind(Kind::Tensors), pointer(value) {}
  AclnnArgument(const aclScalar* value) : kind(Kind::Scalar), pointer(value) {}
  AclnnArgument(const aclScalarList* value) : kind(Kind::Scalars), pointer(value) {}
  AclnnArgument(const aclIntArray* value) : kind(Kind::Ints), pointer(value) {}
  AclnnArgument(const aclFloatArray* value) : kind(Kind::Floats), pointer(value) {}
  AclnnArgument(const aclBoolArray* value) : kind(Kind::Bools), pointer(value) {}
  AclnnArgument(const char* value) : kind(Kind::Text), pointer(value) {}
  AclnnArgument(int64_t value) : kind(Kind::Int), integer(value) {}
  AclnnArgument(double value) : kind(Kind::Float), real(value) {}
  AclnnArgument(bool value) : kind(Kind::Bool), integer(value) {}

  Kind kind;
  union {
    const void* pointer;
    int64_t integer;
    double real;
  };
};

// `type` is a string literal in the operator's package. The arguments are the inputs, the attributes and the
// outputs that `version` of the function has.
aclnnStatus prepare_generated_call(const char* api, const char* type, uint32_t version,
                                   std::initializer_list<AclnnArgument> arguments, uint64_t* workspace_size,
                                   aclOpExecutor** executor);

// The second phase of every aclnn function.
aclnnStatus run_executor(const char* api, void* workspace, uint64_t workspace_size, aclOpExecutor* executor,
                         aclrtStream stream);

}  // namespace belay
