// The host's basic types: data types, formats, strings, shapes and tensors.

#include <algorithm>
#include <string_view>

#include "belay/operator/data_type.h"
#include "belay/support/arithmetic.h"
#include "graph/tensor.h"
#include "graph/utils/type_utils.h"

namespace ge {

int GetSizeByDataType(DataType data_type) {
  const int bits = static_cast<int>(belay::bits_of(data_type));
  if (bits == 0) return -1;
  return bits < 8 ? kDataTypeSizeBitOffset + bits : bits / 8;
}

int64_t GetSizeInBytes(int64_t element_count, DataType data_type) {
  int64_t bits = belay::bits_of(data_type);
  if (bits == 0 || element_count < 0 || __builtin_mul_overflow(element_count, bits, &bits)) return -1;
  return belay::ceil_div(bits, 8);
}

const char_t* GetFormatName(Format format) {
#define BELAY_NAME(name) #name,
  static constexpr const char* kNames[] = {BELAY_FORMATS(BELAY_NAME)};
#undef BELAY_NAME
  const auto primary = static_cast<Format>(GetPrimaryFormat(static_cast<int32_t>(format)));
  return kNames[primary < FORMAT_END ? primary : FORMAT_RESERVED];
}

AscendString TypeUtils::DataTypeToAscendString(const DataType& data_type) {
  return belay::name_of(data_type);
}

DataType TypeUtils::AscendStringToDataType(const AscendString& str) {
  for (uint32_t type = 0; type < DT_MAX; ++type) {
    if (type != DT_UNDEFINED && belay::bits_of(DataType{type}) != 0 && str == belay::name_of(DataType{type}))
      return DataType{type};
  }
  return DT_UNDEFINED;
}

AscendString TypeUtils::FormatToAscendString(const Format& format) { return GetFormatName(format); }

Format TypeUtils::AscendStringToFormat(const AscendString& str) {
  for (uint32_t format = 0; format < FORMAT_END; ++format) {
    if (str == GetFormatName(Format{format})) return Format{format};
  }
  return FORMAT_RESERVED;
}

bool TypeUtils::GetDataTypeLength(DataType data_type, uint32_t& length) {
  const int size = GetSizeByDataType(data_type);
  if (size > 0) length = size;
  return size > 0;
}

AscendString::AscendString(const char_t* name, size_t length) {
  if (name == nullptr || length == 0) return;
  text_.resize(length + 1);
  std::copy_n(name, length, text_.begin());
}

size_t AscendString::Find(const AscendString& ascend_string) const {
  return std::string_view(GetString(), GetLength()).find(ascend_string.GetString());
}

size_t AscendString::Hash() const { return std::hash<std::string_view>()({GetString(), GetLength()}); }

graphStatus Shape::SetDim(size_t idx, int64_t value) {
  if (idx >= dims_.size()) return GRAPH_FAILED;
  dims_[idx] = value;
  return GRAPH_SUCCESS;
}

int64_t Shape::GetShapeSize() const {
  int64_t size = dims_.empty() ? 0 : 1;
  for (int64_t dim : dims_) {
    if (dim < 0) return UNKNOWN_DIM;
    if (__builtin_mul_overflow(size, dim, &size)) return 0;
  }
  return size;
}

struct Tensor::Shared {
  TensorDesc desc;
  std::unique_ptr<uint8_t[], DeleteFunc> data;
  size_t size = 0;
};

Tensor::Tensor() : shared_(std::make_shared<Shared>()) {}

Tensor::Tensor(const TensorDesc& tensor_desc) : Tensor() { shared_->desc = tensor_desc; }

Tensor::Tensor(const TensorDesc& tensor_desc, const uint8_t* data, size_t size) : Tensor(tensor_desc) {
  SetData(data, size);
}

TensorDesc Tensor::GetTensorDesc() const { return shared_->desc; }

graphStatus Tensor::SetTensorDesc(const TensorDesc& tensor_desc) {
  shared_->desc = tensor_desc;
  return GRAPH_SUCCESS;
}

graphStatus Tensor::SetDataType(const DataType& dtype) {
  shared_->desc.SetDataType(dtype);
  return GRAPH_SUCCESS;
}

graphStatus Tensor::SetFormat(const Format& format) {
  shared_->desc.SetFormat(format);
  return GRAPH_SUCCESS;
}

graphStatus Tensor::SetPlacement(const Placement& placement) {
  shared_->desc.SetPlacement(placement);
  return GRAPH_SUCCESS;
}

const uint8_t* Tensor::GetData() const { return shared_->data.get(); }

uint8_t* Tensor::GetData() { return shared_->data.get(); }

size_t Tensor::GetSize() const { return shared_->size; }

graphStatus Tensor::SetData(const uint8_t* data, size_t size) {
  if (data == nullptr && size != 0) return GRAPH_FAILED;
  auto* copy = new uint8_t[size];
  std::copy_n(data, size, copy);
  return SetData(copy, size, std::default_delete<uint8_t[]>());
}

graphStatus Tensor::SetData(uint8_t* data, size_t size, const DeleteFunc& deleter_func) {
  if (!deleter_func) return GRAPH_FAILED;
  shared_->data = {data, deleter_func};
  shared_->size = size;
  return GRAPH_SUCCESS;
}

std::unique_ptr<uint8_t[], Tensor::DeleteFunc> Tensor::ResetData() {
  shared_->size = 0;
  return std::move(shared_->data);
}

}  // namespace ge
