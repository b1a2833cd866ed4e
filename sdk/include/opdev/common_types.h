// What lies behind aclnn's handles.
#pragma once

#include <complex>

#include "aclnn/aclnn_base.h"
#include "belay/operator/call.h"
#include "belay/operator/data_type.h"
#include "graph/ascend_string.h"
#include "opdev/bfloat16.h"
#include "opdev/fast_vector.h"
#include "opdev/fp16_t.h"

namespace op {

using ge::DataType;
using ge::Format;
using gert::Shape;

constexpr uint64_t MAX_DIM_NUM = Shape::kMaxDimNum;
using ShapeVector = FVector<int64_t, MAX_DIM_NUM>;
using Strides = FVector<int64_t, MAX_DIM_NUM>;

// As a base, it lets calls find this namespace's functions by their arguments.
struct Object {};

}  // namespace op

namespace belay {

template <class T>
ge::DataType data_type_of() {
  using E = ElementType;
  if constexpr (is_one_of<T, op::fp16_t, op::bfloat16>) {
    return data_type_of(std::is_same_v<T, op::fp16_t> ? E::F16 : E::BF16);
  } else if constexpr (is_one_of<T, std::complex<float>, std::complex<double>>) {
    return data_type_of(std::is_same_v<T, std::complex<float>> ? E::C64 : E::C128);
  } else {
    return data_type_of(element_type_of<T>);
  }
}

// As C++ converts. Logs an error and returns false if it cannot.
bool convert_values(void* to, ge::DataType to_type, const void* from, ge::DataType from_type, uint64_t count);

// "[2, 3]"
ge::AscendString list_text(const int64_t* values, uint64_t count);

template <class T>
struct ValueList {
  op::FVector<T> values;

  uint64_t Size() const { return values.size(); }
  const T* GetData() const { return values.data(); }
  const T& operator[](uint64_t index) const { return values.data()[index]; }
  T& operator[](uint64_t index) { return values.data()[index]; }
};

}  // namespace belay

// Operators set many of its parts through pointers to const.
struct aclTensor : op::Object {
  op::DataType GetDataType() const { return view.dtype; }
  const op::Shape& GetViewShape() const { return view.shape; }
  const op::Shape& GetStorageShape() const { return view.blocks; }
  const op::Shape& GetOriginalShape() const { return original_shape; }
  const op::Strides& GetViewStrides() const { return strides; }
  int64_t GetViewOffset() const { return offset; }
  int64_t GetStorageOffset() const { return storage_offset; }
  op::Format GetViewFormat() const { return view_format; }
  op::Format GetStorageFormat() const { return view.format; }
  op::Format GetOriginalFormat() const { return original_format; }
  void* GetStorageAddr() const { return storage; }
  void* GetData() const { return view.data; }
  bool IsFromWorkspace() const { return is_temporary; }
  int64_t Size() const { return view.shape.GetShapeSize(); }
  int64_t Numel() const { return Size(); }
  bool IsEmpty() const { return Size() == 0; }
  ge::AscendString ToString() const;

  void SetDataType(op::DataType dataType) const;
  // The strides become those of a dense tensor.
  void SetViewShape(const op::Shape& shape) const;
  void SetStorageShape(const op::Shape& shape) const { view.blocks = shape; }
  void SetOriginalShape(const op::Shape& shape) const { original_shape = shape; }
  void SetViewStrides(const op::Strides& viewStrides) const;
  void SetViewOffset(int64_t viewOffset) const;
  void SetStorageOffset(int64_t storageOffset) const;
  void SetViewFormat(op::Format format) const { view_format = format; }
  void SetStorageFormat(op::Format format) const { view.format = format; }
  void SetOriginalFormat(op::Format format) const { original_format = format; }
  void SetStorageAddr(void* addr) const;
  void SetFromWorkspace(bool fromWorkspace) const { is_temporary = fromWorkspace; }

  // For a tensor on the host.
  template <class T>
  void SetData(const T* value, uint64_t size, op::DataType dataType) {
    belay::convert_values(view.data, dataType, value, belay::data_type_of<T>(), size);
  }
  template <class T>
  void SetData(int64_t index, T value, op::DataType dataType) {
    belay::convert_values(static_cast<char*>(view.data) + ge::GetSizeInBytes(index, dataType), dataType,
                          &value, belay::data_type_of<T>(), 1);
  }

  // Sets the view's, the storage's and the original shape alike.
  void set_shapes(const op::Shape& shape) const;
  void set_formats(op::Format format) const { view.format = view_format = original_format = format; }

  mutable belay::TensorView view;  // Its `blocks` hold the storage shape in every format.
  mutable op::Strides strides;     // The view's again, as callers want them.
  mutable op::Shape original_shape;
  mutable op::Format view_format = ge::FORMAT_ND;
  mutable op::Format original_format = ge::FORMAT_ND;
  mutable void* storage = nullptr;
  mutable int64_t storage_offset = 0;  // Both in elements.
  mutable int64_t offset = 0;
  mutable bool is_temporary = false;  // Its executor gives it memory when it is first used.
};

struct aclScalar {
  op::DataType GetDataType() const { return dtype; }
  const void* GetData() const { return bytes; }
  uint64_t Size() const { return ge::GetSizeInBytes(1, dtype); }

  template <class T>
  T To() const {
    T value{};
    belay::convert_values(&value, belay::data_type_of<T>(), bytes, dtype, 1);
    return value;
  }
  bool ToBool() const { return To<bool>(); }
  int8_t ToInt8() const { return To<int8_t>(); }
  int16_t ToInt16() const { return To<int16_t>(); }
  int32_t ToInt32() const { return To<int32_t>(); }
  int64_t ToInt64() const { return To<int64_t>(); }
  uint8_t ToUint8() const { return To<uint8_t>(); }
  uint16_t ToUint16() const { return To<uint16_t>(); }
  uint32_t ToUint32() const { return To<uint32_t>(); }
  uint64_t ToUint64() const { return To<uint64_t>(); }
  op::fp16_t ToFp16() const { return To<op::fp16_t>(); }
  op::bfloat16 ToBf16() const { return To<op::bfloat16>(); }
  float ToFloat() const { return To<float>(); }
  double ToDouble() const { return To<double>(); }
  std::complex<float> ToComplex64() const { return To<std::complex<float>>(); }
  std::complex<double> ToComplex128() const { return To<std::complex<double>>(); }

  template <class T>
  bool CheckOverflows() const {
    return overflows(belay::data_type_of<T>());
  }
  bool overflows(ge::DataType type) const;

  // A tensor of one element. Throws an Error if the value cannot be converted.
  belay::TensorView as_tensor(ge::DataType as) const;

  ge::DataType dtype;
  alignas(16) unsigned char bytes[16];
};

struct aclIntArray : belay::ValueList<int64_t> {
  ge::AscendString ToString() const { return belay::list_text(GetData(), Size()); }
};
struct aclFloatArray : belay::ValueList<float> {};
struct aclBoolArray : belay::ValueList<bool> {};
struct aclTensorList : belay::ValueList<aclTensor*> {};
struct aclScalarList : belay::ValueList<aclScalar*> {};
