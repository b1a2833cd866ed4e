// The programs of whole-tensor arithmetic.

#include "belay/expression/arithmetic.h"

#include <functional>
#include <numeric>

#include "expression/dense_copy.h"
#include "expression/evaluate.h"
#include "expression/tensor_loops.h"
#include "support/error.h"

namespace belay {
namespace {

using E = ElementType;
using Value = Program::Value;

Value converted(Program& program, Value value, E type) {
  if (is_complex(type) && !is_complex(value.type))
    return program.apply(Loop(from_real_body(type)), type, converted(program, value, real_type_of(type)));
  if (is_complex(value.type) && !is_complex(type)) {
    const Loop real = type == E::Bool ? arithmetic_loop(Op::Abs, value.type) : Loop(to_real_body(value.type));
    value = program.apply(real, real_type_of(value.type), value);
  }
  return program.convert(value, type, is_integer(type) ? Rounding::Truncate : Rounding::NearestEven);
}

// One element is converted once, and not for each result.
Value input(Program& program, uint8_t slot, const Array& array, E type) {
  return converted(
      program, array.rank == 0 ? program.constant(array.type, array.data) : Value{slot, array.type}, type);
}

// The same for an input that is broadcast many times over.
bool is_worth_converting_first(const Array& input, E type, const Array& out) {
  constexpr int64_t kLeastRepeats = 16, kLeastResults = 16 << 10;
  const auto count_of = [](const Array& array) {
    return std::reduce(array.shape, array.shape + array.rank, int64_t{1}, std::multiplies());
  };
  return input.type != type && input.rank != 0 &&
         count_of(out) >= std::max(kLeastResults, kLeastRepeats * count_of(input));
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

// x + alpha * y, or x - alpha * y.
Value scaled_sum(Program& program, Arithmetic op, Value x, Value y, const Array& alpha) {
  const E type = x.type;
  Value factor = converted(program, program.constant(alpha.type, alpha.data), type);
  const Loop fused = arithmetic_loop(Op::MulAdd, type);
  if (!fused)
    return program.apply(loop_of(op, type), type, x,
                         program.apply(loop_of(Arithmetic::Mul, type), type, y, factor));
  if (op == Arithmetic::Sub) factor = program.apply(arithmetic_loop(Op::Neg, type), type, factor);
  return program.apply(fused, type, y, factor, x);
}

}  // namespace

void compute(Arithmetic op, E type, const Array& out, const Array& a, const Array& b, const Array* alpha) {
  const bool is_scaled = alpha != nullptr && (op == Arithmetic::Add || op == Arithmetic::Sub);
  if (is_scaled && is_float16(type)) type = E::F32;
  const Loop loop = loop_of(op, type);
  if (!loop) throw Error("this operation does not exist for {}", name_of(type));
  if (is_worth_converting_first(a, type, out))
    return compute(op, type, out, DenseCopy(a, type).array(), b, alpha);
  if (is_worth_converting_first(b, type, out))
    return compute(op, type, out, a, DenseCopy(b, type).array(), alpha);

  Program program;
  const Value x = input(program, 1, a, type), y = input(program, 2, b, type);
  const Value exact = is_scaled ? scaled_sum(program, op, x, y, *alpha) : program.apply(loop, type, x, y);
  program.finish({{converted(program, exact, out.type)}});
  if (!program.is_valid()) {
    throw Error("{} and {} cannot be computed in {} to give {}", name_of(a.type), name_of(b.type),
                name_of(type), name_of(out.type));
  }
  evaluate(program, {{out, a, b}});
}

void convert(const Array& out, const Array& in) {
  Program program;
  program.finish({{converted(program, {1, in.type}, out.type)}});
  if (!program.is_valid()) throw Error("{} cannot be converted to {}", name_of(in.type), name_of(out.type));
  evaluate(program, {{out, in}});
}

}  // namespace belay
