#pragma once

// Host implementations of elementwise operators:
//
//   const bool kFused = register_arithmetic<Arithmetic::Add>("Add");

#include "belay/expression/arithmetic.h"
#include "belay/operator/executor.h"

namespace belay {

// It borrows the view's shape and strides.
Array array_of(const TensorView& view);

// Throws an Error unless the inputs broadcast to exactly the output's shape, of at most eight axes, and the
// output's elements are distinct. A FusedCondition.
bool check_broadcast(const OperatorCall& call);

// For an operator of two inputs that computes in its output's type.
template <Arithmetic op>
bool register_arithmetic(const char* type) {
  const auto run = [](const OperatorCall& call) {
    const Array out = array_of(call.outputs.tensors[0]);
    compute(op, out.type, out, array_of(call.inputs.tensors[0]), array_of(call.inputs.tensors[1]));
  };
  return register_fused(type, run, check_broadcast);
}

}  // namespace belay
