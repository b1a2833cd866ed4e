#pragma once

// Reads the integer inputs on which shapes and tiling depend.

#include "op_common/log/log.h"

namespace Ops {
namespace Base {

using namespace ge;

template <class Stored, class T>
void GetValueToInteger(const gert::Tensor* constTensor, T& value) {
  value = static_cast<T>(*constTensor->GetData<Stored>());
}

template <class Stored>
void GetValueToShape(const gert::Tensor* constTensor, gert::Shape& shape) {
  shape.SetScalar();
  for (int64_t i = 0; i < constTensor->GetShapeSize(); ++i)
    shape.AppendDim(constTensor->GetData<Stored>()[i]);
}

// False unless the input holds 32-bit or 64-bit integers that are known.
bool GetConstIntToShape(const gert::ExtendedKernelContext* context, int64_t inputIdx, gert::Shape& shape);

template <class Context>
bool GetConstIntToShape(const Context* context, int64_t inputIdx, gert::Shape& shape) {
  return GetConstIntToShape(static_cast<const gert::ExtendedKernelContext*>(context), inputIdx, shape);
}

template <class Context, class T>
bool GetConstInt(const Context* context, int64_t inputIdx, T& value) {
  gert::Shape values;
  if (!GetConstIntToShape(context, inputIdx, values) || values.IsScalar()) return false;
  value = static_cast<T>(values[0]);
  return true;
}

}  // namespace Base
}  // namespace Ops
