// The members of tensors, scalars and executors that only hand-written aclnn functions call.

#include <fmt/ranges.h>

#include <cfloat>
#include <cmath>
#include <cstring>
#include <span>

#include "belay/expression/fused.h"
#include "belay/operator/data_type.h"
#include "logged.h"
#include "opdev/shape_utils.h"
#include "support/error.h"

bool belay::convert_values(void* to, ge::DataType to_type, const void* from, ge::DataType from_type,
                           uint64_t count) {
  const gert::Shape shape = {static_cast<int64_t>(count)};
  return logged_status([&] {
           convert(array_of(dense_view(to, to_type, shape)),
                   array_of(dense_view(const_cast<void*>(from), from_type, shape)));
         }) == ACLNN_SUCCESS;
}

ge::AscendString belay::list_text(const int64_t* values, uint64_t count) {
  return fmt::format("{}", std::span(values, count)).c_str();
}

ge::AscendString aclTensor::ToString() const {
  return fmt::format("{}{} in {}, with strides {} and offset {}", belay::name_of(view.dtype),
                     op::ToString(view.shape).GetString(), ge::GetFormatName(view.format),
                     op::ToString(strides).GetString(), offset)
      .c_str();
}

void aclTensor::SetDataType(op::DataType dataType) const {
  view.dtype = dataType;
  SetStorageAddr(storage);
}

void aclTensor::SetViewOffset(int64_t viewOffset) const {
  offset = viewOffset;
  SetStorageAddr(storage);
}

void aclTensor::SetStorageOffset(int64_t storageOffset) const {
  storage_offset = storageOffset;
  SetStorageAddr(storage);
}

void aclTensor::SetViewStrides(const op::Strides& viewStrides) const {
  op::ToShape(strides = viewStrides, view.strides);
}

// As in PyTorch, infinities fit every float, and an unsigned type takes negative integers that wrap once.
bool aclScalar::overflows(ge::DataType type) const {
  using E = belay::ElementType;
  const E wanted = belay::element_type(type), part = real_type_of(wanted);
  const std::complex<double> value = ToComplex128();
  if (wanted == E::Bool) return false;
  if (value.imag() != 0 && !is_complex(wanted)) return true;
  if (is_float(part)) {
    const double largest = part == E::F16    ? 65504
                           : part == E::BF16 ? 0x1.fep127
                           : part == E::F32  ? FLT_MAX
                                             : DBL_MAX;
    const auto exceeds = [&](double one) { return std::isfinite(one) && std::abs(one) > largest; };
    return exceeds(value.real()) || exceeds(value.imag());
  }
  const bool is_whole = is_integer(belay::element_type(dtype));
  const long double exact = dtype == ge::DT_UINT64 ? static_cast<long double>(ToUint64())
                            : is_whole             ? static_cast<long double>(ToInt64())
                                                   : value.real();
  const long double end = std::ldexp(1.0L, static_cast<int>(bits_of(wanted) - is_signed_integer(wanted)));
  const long double lowest = is_signed_integer(wanted) ? -end : is_whole ? 1 - end : 0;
  return std::isnan(exact) || exact < lowest || exact > end - 1;
}

aclTensor* aclOpExecutor::AllocTensor(const op::Shape& storageShape, const op::Shape& originShape,
                                      op::DataType dataType, op::Format storageFormat,
                                      op::Format originFormat) {
  aclTensor* tensor = keep(aclTensor());
  tensor->SetFromWorkspace(true);
  tensor->SetDataType(dataType);
  tensor->set_shapes(originShape);
  tensor->set_formats(originFormat);
  tensor->SetStorageShape(storageShape);
  tensor->SetStorageFormat(storageFormat);
  return tensor;
}

aclTensor* aclOpExecutor::AllocHostTensor(const op::Shape& storageShape, const op::Shape& originShape,
                                          op::DataType dataType, op::Format storageFormat,
                                          op::Format originFormat) {
  aclTensor* tensor = AllocTensor(storageShape, originShape, dataType, storageFormat, originFormat);
  const auto bytes = std::make_shared<std::vector<std::byte>>(tensor->view.bytes());
  tensor->view.host_copy = bytes;
  tensor->SetFromWorkspace(false);
  tensor->SetStorageAddr(bytes->data());
  return tensor;
}

aclTensor* aclOpExecutor::host_tensor(const void* values, ge::DataType given, uint64_t count,
                                      ge::DataType wanted) {
  aclTensor* tensor = AllocHostTensor({static_cast<int64_t>(count)}, wanted);
  return belay::convert_values(tensor->storage, wanted, values, given, count) ? tensor : nullptr;
}

aclTensor* aclOpExecutor::CreateView(const aclTensor* tensor, const op::Shape& shape, int64_t offset) {
  const auto place = [&](aclOpExecutor&) { use(belay::required(tensor, "the tensor of a view")); };
  if (belay::logged_step(this, place) != ACLNN_SUCCESS) return nullptr;
  aclTensor* view = keep(*tensor);
  view->set_shapes(shape);
  view->SetViewOffset(offset);
  return view;
}

aclTensor* aclOpExecutor::CreateView(const aclTensor* tensor, const op::Shape& oriShape,
                                     const op::Shape& storageShape, const op::Strides& oriStride,
                                     int64_t offset) {
  aclTensor* view = CreateView(tensor, oriShape, offset);
  if (view == nullptr) return nullptr;
  view->SetStorageShape(storageShape);
  view->SetViewStrides(oriStride);
  return view;
}

aclScalar* aclOpExecutor::AllocScalar(const void* data, op::DataType dataType) {
  if (data == nullptr || belay::bits_of(dataType) == 0) return nullptr;
  aclScalar* scalar = keep(aclScalar{.dtype = dataType});
  std::memcpy(scalar->bytes, data, scalar->Size());
  return scalar;
}
