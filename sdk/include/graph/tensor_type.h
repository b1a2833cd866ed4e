#pragma once

#include <initializer_list>

#include "graph/types.h"

namespace ge {

// The dtypes that a port takes.
struct TensorType {
  explicit TensorType(DataType dt) : types{dt} {}
  TensorType(const std::initializer_list<DataType>& initial_types) : types(initial_types) {}

  static TensorType SignedDataType() { return {DT_INT8, DT_INT16, DT_INT32, DT_INT64}; }
  static TensorType UnsignedDataType() { return {DT_UINT8, DT_UINT16, DT_UINT32, DT_UINT64}; }
  static TensorType IntegerDataType() { return SignedDataType() + UnsignedDataType(); }
  static TensorType IndexNumberType() { return {DT_INT32, DT_INT64}; }
  static TensorType FLOAT() { return {DT_FLOAT, DT_FLOAT16, DT_BF16}; }
  static TensorType FloatingDataType() { return {DT_DOUBLE, DT_FLOAT, DT_FLOAT16}; }
  static TensorType ComplexDataType() { return {DT_COMPLEX32, DT_COMPLEX64, DT_COMPLEX128}; }
  static TensorType QuantifiedType() { return {DT_QINT8, DT_QINT16, DT_QINT32, DT_QUINT8, DT_QUINT16}; }
  static TensorType UnaryDataType() { return FLOAT() + TensorType(DT_DOUBLE) + ComplexDataType(); }
  static TensorType RealNumberType() { return FLOAT() + TensorType(DT_DOUBLE) + IntegerDataType(); }
  static TensorType OrdinaryType() { return RealNumberType() + ComplexDataType() + TensorType(DT_BOOL); }
  static TensorType NumberType() {
    return RealNumberType() + ComplexDataType() + TensorType{DT_QINT8, DT_QINT32, DT_QUINT8};
  }
  static TensorType BasicType() { return RealNumberType() + ComplexDataType() + QuantifiedType(); }
  static TensorType ALL() { return BasicType() + TensorType{DT_BOOL, DT_RESOURCE, DT_STRING}; }

  friend TensorType operator+(TensorType all, const TensorType& more) {
    all.types.insert(all.types.end(), more.types.begin(), more.types.end());
    return all;
  }

  std::vector<DataType> types;
};

struct ListTensorType : TensorType {
  explicit ListTensorType(const TensorType& type) : TensorType(type) {}
};

// Says how an output's dtype follows from the inputs'. Belay leaves that to the operator's own functions.
struct Promote : TensorType {
  Promote(const std::initializer_list<const char*>&) : TensorType(std::initializer_list<DataType>()) {}
};

}  // namespace ge
