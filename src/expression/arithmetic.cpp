// The formulas of whole-tensor arithmetic.

#include "belay/expression/arithmetic.h"

#include "expression/evaluate.h"
#include "expression/tensor_loops.h"
#include "support/error.h"

namespace belay {
namespace {

using E = ElementType;
using Value = Formula::Value;

Value converted(Formula& formula, Value value, E type) {
  if (is_complex(type) && !is_complex(value.type)) {
    const E part = real_type_of(type);
    Loop loop = value.type == part ? Loop() : convert_loop(part, value.type);
    return formula.apply(loop.then(from_real_body(type)), type, value);
  }
  if (is_complex(value.type) && !is_complex(type)) {
    const Loop real = type == E::Bool ? arithmetic_loop(Op::Abs, value.type) : Loop(to_real_body(value.type));
    value = formula.apply(real, real_type_of(value.type), value);
  }
  return formula.convert(value, type, is_integer(type) ? Rounding::Truncate : Rounding::NearestEven);
}

Loop loop_of(Arithmetic op, E type) {
  switch (op) {
    case Arithmetic::Add:
      return arithmetic_loop(type == E::Bool ? Op::Or : Op::Add, type);
    case Arithmetic::Sub:
      return arithmetic_loop(Op::Sub, type);
    case Arithmetic::Mul:
      return arithmetic_loop(type == E::Bool ? Op::And : Op::Mul, type);
    case Arithmetic::Div:
      return arithmetic_loop(Op::Div, type);
    case Arithmetic::Xdivy:
      return xdivy_loop(type);
  }
  return {};
}

}  // namespace

void compute(Arithmetic op, E type, const Array& out, const Array& a, const Array& b, const Array* alpha) {
  const bool is_scaled = alpha != nullptr && (op == Arithmetic::Add || op == Arithmetic::Sub);
  if (is_scaled && (type == E::F16 || type == E::BF16)) type = E::F32;
  const Loop loop = loop_of(op, type);
  if (!loop) throw Error("this operation does not exist for {}", name_of(type));

  alignas(16) std::byte factor[bytes_of(E::C128)];
  const Array inputs[] = {a, b, {factor, type}};
  Formula formula;
  const Value x = converted(formula, {0, a.type}, type), scale = {2, type};
  Value y = converted(formula, {1, b.type}, type);
  if (is_scaled) convert(inputs[2], {alpha->data, alpha->type});

  if (const Loop fused = is_scaled ? arithmetic_loop(Op::MulAdd, type) : Loop()) {
    if (op == Arithmetic::Sub) arithmetic_loop(Op::Neg, type)(1, factor, factor);
    y = formula.apply(fused, type, y, scale, x);
  } else {
    if (is_scaled) y = formula.apply(loop_of(Arithmetic::Mul, type), type, y, scale);
    y = formula.apply(loop, type, x, y);
  }
  converted(formula, y, out.type);
  if (!formula.is_valid()) {
    throw Error("{} and {} cannot be computed in {} to give {}", name_of(a.type), name_of(b.type),
                name_of(type), name_of(out.type));
  }
  evaluate(formula, out, {inputs, is_scaled ? 3u : 2u});
}

void convert(const Array& out, const Array& in) {
  Formula formula;
  if (in.type == out.type) {
    formula.apply(convert_loop(out.type, in.type), out.type, {0, in.type});
  } else {
    converted(formula, {0, in.type}, out.type);
  }
  if (!formula.is_valid()) throw Error("{} cannot be converted to {}", name_of(in.type), name_of(out.type));
  evaluate(formula, out, {&in, 1});
}

}  // namespace belay
