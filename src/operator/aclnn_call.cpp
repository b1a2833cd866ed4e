// Turns the arguments of a generated aclnn function into a call.

#include "belay/operator/aclnn_executor.h"
#include "belay/operator/aclnn_launch.h"
#include "operator/aclnn_signature.h"
#include "operator/combinations.h"
#include "operator/names.h"

namespace belay {
namespace {

using Kind = AclnnArgument::Kind;

template <class List>
const auto& values_in(const AclnnArgument& argument) {
  return static_cast<const List*>(argument.pointer)->values;
}

template <class T>
TensorView array_view(const std::vector<T>& values, ge::DataType dtype) {
  return host_view(values.data(), dtype, {static_cast<int64_t>(values.size())});
}

class CallBuilder {
 public:
  CallBuilder(const Target& target, uint32_t version, std::span<const AclnnArgument> arguments)
      : target_(target), version_(version), arguments_(arguments) {}

  OperatorCall build() {
    call_.inputs.tensors.reserve(target_.inputs.size());
    call_.inputs.counts.reserve(target_.inputs.size());
    for (const PortDefinition& port : target_.inputs) add(call_.inputs, port, next(port.version));
    for (const AttributeDefinition& attribute : target_.definition.attributes) {
      call_.attributes.push_back(attribute_of(next(attribute.version)));
    }
    for (const PortDefinition& port : target_.outputs) {
      const bool in_place = is_in_place(target_.definition, port);
      add(call_.outputs, port, in_place ? input_named(port.name) : next(port.version));
    }
    return std::move(call_);
  }

 private:
  static inline const AclnnArgument kAbsent{static_cast<const aclTensor*>(nullptr)};

  const AclnnArgument& next(uint32_t since_version) {
    if (since_version > version_) return kAbsent;
    if (taken_ == arguments_.size())
      throw Error("the function does not match the definition of {}: build its package again",
                  target_.definition.type);
    return arguments_[taken_++];
  }

  const AclnnArgument& input_named(const ge::AscendString& name) const {
    auto argument = arguments_.begin();
    for (const PortDefinition& port : target_.inputs) {
      if (port.version > version_) continue;
      if (port.name == name) return *argument;
      ++argument;
    }
    return kAbsent;
  }

  TensorView scalar_view(const PortDefinition& port, const aclScalar& scalar) const {
    const AclnnArgument& leader = input_named(port.scalar_dtype_from);
    CallTensors like;
    if (leader.kind == Kind::Tensor || leader.kind == Kind::Tensors) add(like, {}, leader);
    if (!like.tensors.empty()) return scalar.as_tensor(like.tensors.front().dtype);
    return scalar.as_tensor(port.scalar_dtype != ge::DT_UNDEFINED ? port.scalar_dtype : scalar.dtype);
  }

  // The scalars of a list become the elements of one tensor.
  TensorView scalars_view(const PortDefinition& port, const aclScalarList& list) const {
    const ge::DataType dtype =
        list.values.empty() ? port.dtypes.at(0) : scalar_view(port, *list.values.front()).dtype;
    std::vector<std::byte> elements;
    for (const aclScalar* scalar : list.values) {
      const TensorView one = scalar->as_tensor(dtype);
      std::copy_n(static_cast<const std::byte*>(one.data), one.bytes(), std::back_inserter(elements));
    }
    return host_view(elements.data(), dtype, {static_cast<int64_t>(list.values.size())});
  }

  void add(CallTensors& side, const PortDefinition& port, const AclnnArgument& argument) const {
    std::vector<TensorView>& tensors = side.tensors;
    const size_t before = tensors.size();
    if (argument.pointer == nullptr) {
      if (port.presence == Presence::Dynamic && port.version <= version_) refuse_null(port.name.GetString());
    } else if (argument.kind == Kind::Tensor) {
      tensors.push_back(static_cast<const aclTensor*>(argument.pointer)->view);
    } else if (argument.kind == Kind::Tensors) {
      for (const aclTensor* tensor : values_in<aclTensorList>(argument)) tensors.push_back(tensor->view);
    } else if (argument.kind == Kind::Scalar) {
      tensors.push_back(scalar_view(port, *static_cast<const aclScalar*>(argument.pointer)));
    } else if (argument.kind == Kind::Scalars) {
      tensors.push_back(scalars_view(port, *static_cast<const aclScalarList*>(argument.pointer)));
    } else if (argument.kind == Kind::Ints) {
      tensors.push_back(array_view(values_in<aclIntArray>(argument), ge::DT_INT64));
    } else if (argument.kind == Kind::Floats) {
      tensors.push_back(array_view(values_in<aclFloatArray>(argument), ge::DT_FLOAT));
    } else {
      tensors.push_back(array_view(values_in<aclBoolArray>(argument), ge::DT_BOOL));
    }
    side.counts.push_back(tensors.size() - before);
  }

  const Target& target_;
  uint32_t version_;
  std::span<const AclnnArgument> arguments_;
  size_t taken_ = 0;
  OperatorCall call_;
};

}  // namespace

Attribute attribute_of(const AclnnArgument& argument) {
  if (argument.kind == Kind::Int) return Attribute(argument.integer);
  if (argument.kind == Kind::Bool) return Attribute(argument.integer != 0);
  if (argument.kind == Kind::Float) return Attribute(static_cast<float>(argument.real));
  if (argument.pointer == nullptr) return {};
  if (argument.kind == Kind::Ints) return Attribute(values_in<aclIntArray>(argument));
  if (argument.kind == Kind::Floats) return Attribute(values_in<aclFloatArray>(argument));
  if (argument.kind == Kind::Bools) {
    const std::vector<uint8_t>& bytes = values_in<aclBoolArray>(argument);
    return Attribute(std::vector<bool>(bytes.begin(), bytes.end()));
  }
  return Attribute(static_cast<const char*>(argument.pointer));
}

aclnnStatus prepare_generated_call(const char* api, const char* type, uint32_t version,
                                   std::initializer_list<AclnnArgument> arguments, uint64_t* workspace_size,
                                   aclOpExecutor** executor) {
  return prepare_executor(api, workspace_size, executor, [&](aclOpExecutor& steps) {
    const OperatorType& own = find_own_operator(type);
    steps.add(own, CallBuilder(own.target(), version, arguments).build());
  });
}

}  // namespace belay
