#include "belay/expression/aclnn_steps.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "belay/expression/fused.h"
#include "belay/numerics/loops.h"
#include "belay/operator/data_type.h"
#include "expression/promotion.h"
#include "numerics/loop_body.h"
#include "support/error.h"
#include "support/settings.h"

namespace belay {
namespace {

using E = ElementType;

constexpr ge::DataType kDtypes[] = {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16,      ge::DT_DOUBLE,
                                    ge::DT_INT8,  ge::DT_UINT8,   ge::DT_INT16,     ge::DT_INT32,
                                    ge::DT_INT64, ge::DT_BOOL,    ge::DT_COMPLEX64, ge::DT_COMPLEX128};

// A scalar goes into the call as a tensor of no axes that lies on the host.
const TensorView& operand(const aclTensor* tensor, const char* name) { return view_of(tensor, name); }
TensorView operand(const aclScalar* scalar, const char* name) {
  const aclScalar& value = required(scalar, name);
  return value.as_tensor(value.dtype);
}

bool is_one(const aclScalar& scalar) {
  static const auto kOnes = [] {
    constexpr double kOne = 1;
    std::array<std::byte[sizeof kOne], kElementTypeCount> ones{};
    for (unsigned type = 0; type < ones.size(); ++type)
      if (const Loop narrow = convert_loop(E(type), E::F64)) narrow(1, ones[type], &kOne);
    return ones;
  }();
  const E type = element_type(scalar.dtype);
  return !is_complex(type) && std::memcmp(scalar.bytes, kOnes[size_t(type)], bytes_of(type)) == 0;
}

E result_type(Arithmetic op, const OperatorCall& call) {
  const TensorView &self = call.inputs.tensors[0], &other = call.inputs.tensors[1];
  const E a = element_type(self.dtype), b = element_type(other.dtype);
  const E type = other.host_copy  ? promote_with_scalar(a, b)
                 : self.host_copy ? promote_with_scalar(b, a)
                                  : promote(a, b);
  return op == Arithmetic::Div && !can_cast(E::F32, type) ? E::F32 : type;
}

void check_dtypes(Arithmetic op, const OperatorCall& call, const aclScalar* alpha) {
  const TensorView &self = call.inputs.tensors[0], &other = call.inputs.tensors[1];
  const ge::DataType out = call.outputs.tensors[0].dtype;
  const auto refuse = [&](const std::string& rule) {
    throw Error("self is {}, other is {} and out is {}, but {}", name_of(self.dtype), name_of(other.dtype),
                name_of(out), rule);
  };
  const auto is_allowed = [](const TensorView& tensor) {
    return tensor.host_copy || std::ranges::count(kDtypes, tensor.dtype) != 0;
  };
  if (!is_allowed(self) || !is_allowed(other) || !is_allowed(call.outputs.tensors[0])) {
    std::string rule = "each must be one of";
    for (const ge::DataType dtype : kDtypes) rule.append(" ").append(name_of(dtype));
    refuse(rule);
  }
  const E type = result_type(op, call);
  if (!can_cast(type, element_type(out)))
    refuse(fmt::format("out must be able to hold a result of {}", name_of(type)));
  if (op == Arithmetic::Sub && type == E::Bool) refuse("bools cannot be subtracted");
  if (alpha != nullptr && !can_cast(element_type(alpha->dtype), type == E::Bool ? E::I64 : type))
    refuse(fmt::format("an alpha of {} cannot be cast to {}", name_of(alpha->dtype), name_of(type)));
}

template <Arithmetic op>
void run(const OperatorCall& call) {
  const std::vector<TensorView>& inputs = call.inputs.tensors;
  E type = result_type(op, call);
  // A scalar keeps more precision than a 16-bit float has.
  if ((inputs[0].host_copy || inputs[1].host_copy) && is_float16(type)) type = E::F32;
  const Array alpha = inputs.size() > 2 ? array_of(inputs[2]) : Array{};
  compute(op, type, array_of(call.outputs.tensors[0]), array_of(inputs[0]), array_of(inputs[1]),
          alpha.data ? &alpha : nullptr);
}

// Whether the call is one that the operator's kernel takes as it stands.
bool suits_kernel(Arithmetic op, const OperatorCall& call) {
  const std::vector<TensorView>& inputs = call.inputs.tensors;
  const ge::DataType out = call.outputs.tensors[0].dtype;
  const auto suits = [&](const TensorView& input) {
    const bool widens = out == ge::DT_FLOAT && (input.dtype == ge::DT_FLOAT16 || input.dtype == ge::DT_BF16);
    return !input.host_copy && (input.dtype == out || widens);
  };
  return std::ranges::all_of(inputs, suits) && (inputs[0].dtype == out || inputs[1].dtype == out) &&
         result_type(op, call) == element_type(out);
}

template <class Self, class Other>
void add_step(aclOpExecutor& steps, Arithmetic op, const Self* self, const Other* other,
              const aclScalar* alpha, const aclTensor* out) {
  constexpr FusedFunction kRun[] = {run<Arithmetic::Add>, run<Arithmetic::Sub>, run<Arithmetic::Mul>,
                                    run<Arithmetic::Div>, run<Arithmetic::Xdivy>};
  constexpr const char* kTypes[] = {"Add", "Sub", "Mul", "Div", "Xdivy"};
  // It lends its ports to the check of the tensors' memory.
  static const OperatorType& ports = find_operator("Add");
  OperatorCall call;
  call.inputs.tensors.reserve(3);
  call.inputs.tensors.push_back(operand(self, "self"));
  call.inputs.tensors.push_back(operand(other, "other"));
  call.outputs.tensors.push_back(operand(out, "out"));
  if (op == Arithmetic::Add || op == Arithmetic::Sub) required(alpha, "alpha");
  check_dtypes(op, call, alpha);
  check_broadcast(call);
  // As in PyTorch, complex numbers are multiplied even by one, which makes NaN of an infinity's other part.
  if (alpha != nullptr && (is_complex(result_type(op, call)) || !is_one(*alpha)))
    call.inputs.tensors.push_back(operand(alpha, "alpha"));
  if (!settings().fuse && suits_kernel(op, call))
    return steps.add(find_operator(kTypes[static_cast<int>(op)]), std::move(call));
  steps.steps.push_back({{.type = &ports, .fused = kRun[static_cast<int>(op)]}, std::move(call)});
}

}  // namespace

void add_arithmetic(aclOpExecutor& steps, Arithmetic op, const aclTensor* self, const aclTensor* other,
                    const aclScalar* alpha, const aclTensor* out) {
  add_step(steps, op, self, other, alpha, out);
}

void add_arithmetic(aclOpExecutor& steps, Arithmetic op, const aclTensor* self, const aclScalar* other,
                    const aclScalar* alpha, const aclTensor* out) {
  add_step(steps, op, self, other, alpha, out);
}

void add_arithmetic(aclOpExecutor& steps, Arithmetic op, const aclScalar* self, const aclTensor* other,
                    const aclScalar* alpha, const aclTensor* out) {
  add_step(steps, op, self, other, alpha, out);
}

void add_cast(aclOpExecutor& steps, const aclTensor* self, ge::DataType dtype, const aclTensor* out) {
  static const OperatorType& cast = find_operator("Cast");
  const TensorView& result = view_of(out, "out");
  if (result.dtype != dtype) throw Error("dtype is {}, and out is {}", name_of(dtype), name_of(result.dtype));
  steps.add(cast, {{{view_of(self, "self")}}, {{result}}, {Attribute(int64_t{dtype})}});
}

}  // namespace belay
