// ATen operators that run on Belay's built-in ones. Only the `out` forms are needed: PyTorch derives the
// others. A call that a built-in does not take as it stands goes to the fallback, which also words the
// errors.

#include "builtins.h"

#include <ATen/MemoryOverlap.h>
#include <ATen/ops/result_type_native.h>
#include <torch/library.h>

#include "belay/expression/arithmetic.h"
#include "belay/operator/data_type.h"
#include "capture.h"
#include "data_types.h"
#include "device.h"
#include "expression/matrix_product.h"
#include "fallback.h"
#include "formats.h"

namespace belay::npu {
namespace {

constexpr int64_t kMostDimensions = 8;

using Tensors = std::initializer_list<const at::Tensor*>;

bool is_plain(const at::Tensor& tensor) {
  const c10::ScalarType type = tensor.scalar_type();
  const bool is_ordinary = (type <= c10::kBool && type != c10::kComplexHalf) || type == c10::kBFloat16;
  return is_ordinary && tensor.dim() <= kMostDimensions && !tensor.is_neg() && !tensor.is_conj() &&
         tensor.has_storage() && private_storage(tensor.storage()) == nullptr;
}

// True if `out` has exactly the shape that the inputs broadcast to.
bool is_broadcast_of(const at::Tensor& out, Tensors inputs) {
  int64_t rank = 0;
  for (const at::Tensor* input : inputs) rank = std::max(rank, input->dim());
  if (rank != out.dim()) return false;
  for (int64_t axis = -rank; axis < 0; ++axis) {
    bool reached = out.size(axis) == 1;
    for (const at::Tensor* input : inputs) {
      const int64_t size = input->dim() + axis >= 0 ? input->size(axis) : 1;
      if (size != 1 && size != out.size(axis)) return false;
      reached |= size != 1;
    }
    if (!reached) return false;
  }
  return true;
}

bool can_be_written(const at::Tensor& out, Tensors inputs) {
  const auto is_apart_or_same = [&](const at::Tensor* input) {
    return !out.is_alias_of(*input) || at::get_overlap_status(out, *input) == at::MemOverlapStatus::No ||
           out.is_set_to(*input);
  };
  return at::has_internal_overlap(out) != at::MemOverlap::Yes &&
         std::ranges::all_of(inputs, is_apart_or_same);
}

Array array_of(const at::Tensor& tensor) {
  return {const_cast<void*>(tensor.const_data_ptr()),
          element_type(static_cast<ge::DataType>(acl_type_of(tensor.scalar_type()))),
          static_cast<size_t>(tensor.dim()), tensor.sizes().data(), tensor.strides().data()};
}

bool are_usable(const at::Tensor& out, Tensors inputs) {
  const auto is_usable = [&](const at::Tensor* input) {
    return is_plain(*input) && (input->device() == out.device() || (input->is_cpu() && input->dim() == 0));
  };
  return out.is_privateuseone() && is_plain(out) && std::ranges::all_of(inputs, is_usable) &&
         is_broadcast_of(out, inputs) && can_be_written(out, inputs) && !is_capturing(out.device().index());
}

// For schemas of the form (self, other, [alpha], out).
template <Arithmetic operation>
bool try_arithmetic(c10::ArrayRef<c10::IValue> arguments) {
  const at::Tensor& self = arguments[0].toTensor();
  const at::Tensor& other = arguments[1].toTensor();
  const at::Tensor& out = arguments.back().toTensor();
  if (!are_usable(out, {&self, &other})) return false;
  const bool same_types = self.dtype() == other.dtype() && self.dim() != 0 && other.dim() != 0;
  const c10::ScalarType type = same_types ? self.scalar_type() : at::native::result_type(self, other);
  const bool is_float = c10::isFloatingType(type);
  if (type != out.scalar_type() || (operation == Arithmetic::Div && !is_float)) return false;
  if (c10::isComplexType(type) && operation != Arithmetic::Add) return false;
  if (operation == Arithmetic::Sub && (self.dtype() == at::kBool || other.dtype() == at::kBool)) return false;

  const c10::Scalar alpha = arguments.size() == 4 ? arguments[2].toScalar() : c10::Scalar(1);
  const bool is_scaled = !alpha.isIntegral(false) || alpha.toLong() != 1;
  if (is_scaled && (!is_float || alpha.isComplex() || alpha.isBoolean())) return false;
  double alpha_value = alpha.toDouble();
  const Array scale{&alpha_value, ElementType::F64};

  // PyTorch multiplies and divides 16-bit floats by a scalar without rounding the scalar first.
  const bool widens = c10::isReducedFloatingType(type) && other.dim() == 0 && arguments.size() == 3;
  const Array result = array_of(out);
  catch_up(out.device().index());
  compute(operation, widens ? ElementType::F32 : result.type, result, array_of(self), array_of(other),
          is_scaled || c10::isComplexType(type) ? &scale : nullptr);
  return true;
}

// For schemas of the form (self, other, out). On the card these run on the cube, so kernels' tests expect
// their own results from them, to the last bit.
template <int64_t rank>
bool try_product(c10::ArrayRef<c10::IValue> arguments) {
  const at::Tensor &a = arguments[0].toTensor(), &b = arguments[1].toTensor(), &out = arguments[2].toTensor();
  const auto suits = [&](const at::Tensor* tensor) {
    return tensor->device() == out.device() && tensor->dtype() == out.dtype() && tensor->dim() == rank &&
           is_plain(*tensor) && suits_cube(array_of(*tensor)) &&
           (rank == 2 || tensor->size(0) == out.size(0));
  };
  if (!out.is_privateuseone() || !c10::isReducedFloatingType(out.scalar_type()) ||
      !std::ranges::all_of(Tensors{&out, &a, &b}, suits))
    return false;
  const bool shapes_fit =
      a.size(-1) == b.size(-2) && out.size(-2) == a.size(-2) && out.size(-1) == b.size(-1);
  const bool is_apart =
      !out.is_alias_of(a) && !out.is_alias_of(b) && at::has_internal_overlap(out) != at::MemOverlap::Yes;
  if (!shapes_fit || !is_apart || is_capturing(out.device().index())) return false;
  catch_up(out.device().index());
  multiply_matrices(array_of(out), array_of(a), array_of(b));
  return true;
}

template <bool (*attempt)(c10::ArrayRef<c10::IValue>)>
void run_built_in(const c10::OperatorHandle& op, torch::jit::Stack* stack) {
  const size_t count = op.schema().arguments().size();
  if (!attempt(torch::jit::last(*stack, count))) return run_on_cpu(op, stack);
  stack->erase(stack->end() - static_cast<ptrdiff_t>(count), stack->end() - 1);
}

template <auto attempt>
torch::CppFunction built_in() {
  return torch::CppFunction::makeFromBoxedFunction<run_built_in<attempt>>();
}

TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
  m.impl("add.out", built_in<try_arithmetic<Arithmetic::Add>>());
  m.impl("sub.out", built_in<try_arithmetic<Arithmetic::Sub>>());
  m.impl("mul.out", built_in<try_arithmetic<Arithmetic::Mul>>());
  m.impl("div.out", built_in<try_arithmetic<Arithmetic::Div>>());
  m.impl("mm.out", built_in<try_product<2>>());
  m.impl("bmm.out", built_in<try_product<3>>());
}

}  // namespace

bool try_cast(const at::Tensor& source, const at::Tensor& destination) {
  // PyTorch and the card treat floats that do not fit an integer differently.
  const bool is_wanted =
      source.dtype() != destination.dtype() && !source.is_complex() && destination.is_floating_point();
  if (!is_wanted || !are_usable(destination, {&source})) return false;
  convert(array_of(destination), array_of(source));
  return true;
}

}  // namespace belay::npu
