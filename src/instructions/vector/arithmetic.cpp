#include <algorithm>
#include <numeric>
#include <vector>

#include "instructions/vector/dense_loop.h"
#include "instructions/vector/lanewise.h"

namespace belay {
namespace {

using Kind = VectorArgument::Kind;
using Value = Formula::Value;

bool is_a2(const Call& call) { return call.core->chip().arch == Arch::Dav2201; }

bool is_shift(Op op) { return op == Op::ShiftLeft || op == Op::ShiftRight || op == Op::ShiftRightRounded; }

bool has_valid_shift(const Call& call, Op op, const VectorArgument& distance) {
  if (!is_shift(op) || distance.kind != Kind::Immediate || !is_a2(call)) return true;
  return require_range(call, "scalarValue", static_cast<int64_t>(distance.immediate), 0,
                       bits_of(distance.type));
}

// For what takes more than one loop, in `type`.
__attribute__((noinline)) void issue_formula(const Call& call, Op op, ElementType type,
                                             const Repeats& repeats, const VectorArgument& destination,
                                             const VectorArgument& a, const VectorArgument& b,
                                             const VectorArgument& c, Rounding narrowing) {
  const ControlRegister control = vector_registers(call).control;
  const Overflow overflow = control.arithmetic_overflow(type);
  Lanewise instruction(call, repeats);
  Formula& formula = instruction.formula();
  const auto read = [&](const char* role, const VectorArgument& source) {
    const Value value = instruction.read(role, source);
    return source.kind == Kind::Absent ? value : formula.convert(value, type);
  };
  instruction.write(destination);
  const bool has_one_source = b.kind != Kind::Tensor && c.kind != Kind::Tensor;
  const Value x = read(has_one_source ? "src" : "src0", a), y = read("src1", b), z = read("src1", c);

  Value result;
  if (arity_of(op) == 3 && is_a2(call)) {
    // The A2 rounds the product.
    const Value product = formula.apply(Op::Mul, overflow, x, y);
    result = formula.apply(op == Op::MulAdd ? Op::Add : Op::AddRelu, overflow, product, z);
  } else if (is_integer(type) && type != destination.type) {
    // A result on its way to a narrower type does not wrap first.
    const bool has_relu = op == Op::AddRelu || op == Op::SubRelu;
    result = formula.apply(!has_relu ? op : op == Op::AddRelu ? Op::Add : Op::Sub, Overflow::Saturate, x, y);
    if (has_relu) result = formula.apply(Op::Relu, overflow, result);
  } else {
    result = formula.apply(op, overflow, x, y, z);
  }
  formula.convert(result, destination.type, narrowing, control.cast_overflow(destination.type));
  instruction.issue();
}

__attribute__((always_inline)) inline Loop loop_for(const Call& call, Op op, ElementType type) {
  return arithmetic_loop(op, type, vector_registers(call).control.arithmetic_overflow(type));
}

__attribute__((noinline)) void issue_any_form(const Call& call, Op op, const Coverage& coverage,
                                              const VectorArgument& destination, const VectorArgument& a,
                                              const VectorArgument& b, const VectorArgument& c,
                                              Rounding narrowing) {
  const ElementType type = bits_of(a.type) > bits_of(destination.type) ? a.type : destination.type;
  const Repeats repeats = resolve(call, coverage, bits_of(type));
  if (repeats.is_empty() || !has_valid_shift(call, op, b)) return;
  const bool is_one_type =
      a.type == destination.type || real_type_of(a.type) == real_type_of(destination.type);
  if (arity_of(op) == 3 || !is_one_type)
    return issue_formula(call, op, type, repeats, destination, a, b, c, narrowing);
  issue_loop(call, repeats, loop_for(call, op, type), destination, a, b);
}

}  // namespace

void elementwise(const Call& call, Op op, const Coverage& coverage, const VectorArgument& destination,
                 const VectorArgument& a, const VectorArgument& b, const VectorArgument& c,
                 Rounding narrowing) {
  if (coverage.form == Coverage::Form::Count && a.type == destination.type && arity_of(op) < 3 &&
      !is_shift(op)) {
    const uint64_t count = resolve_count_form(call, coverage.count);
    if (count == 0 || try_dense_loop(call, count, loop_for(call, op, a.type), destination, a, b)) return;
  }
  issue_any_form(call, op, coverage, destination, a, b, c, narrowing);
}

void multiply_long(const Call& call, uint32_t count, const VectorArgument& low, const VectorArgument& high,
                   const VectorArgument& a, const VectorArgument& b) {
  const Repeats repeats = resolve(call, counted(count), bits_of(a.type));
  if (repeats.is_empty() || !require_space(call, "dst0", low.region, Space::UB) ||
      !require_space(call, "dst1", high.region, Space::UB) ||
      !require_space(call, "src0", a.region, Space::UB) || !require_space(call, "src1", b.region, Space::UB))
    return;
  const Footprint all = repeats.footprint(bits_of(a.type), {});
  issue(call, Pipe::V, count,
        {writes("dst0", low.region, all), writes("dst1", high.region, all), reads("src0", a.region, all),
         reads("src1", b.region, all)},
        [count, type = a.type](Operands operands) {
          // Either destination may be a source.
          std::vector<std::byte> highs(bytes_of(type, count));
          arithmetic_loop(Op::MulHigh, type)(count, highs.data(), operands[2].data(), operands[3].data());
          arithmetic_loop(Op::Mul, type)(count, operands[0].data(), operands[2].data(), operands[3].data());
          std::ranges::copy(highs, operands[1].data());
        });
}

void duplicate(const Call& call, const Coverage& coverage, const VectorArgument& destination,
               const VectorArgument& value) {
  if (bits_of(value.type) == 4) {
    // The value is a pair.
    VectorArgument bytes = destination, pair = value;
    bytes.type = pair.type = ElementType::U8;
    return duplicate(call, counted(coverage.count - coverage.count / 2), bytes, pair);
  }
  const Repeats repeats = resolve(call, coverage, bits_of(destination.type));
  if (!repeats.is_empty())
    issue_loop(call, repeats, convert_loop(value.type, value.type), destination, value);
}

void count_from(const Call& call, const Coverage& coverage, const VectorArgument& destination,
                const VectorArgument& first) {
  const ElementType type = destination.type;
  const Repeats repeats = resolve(call, coverage, bits_of(type));
  if (repeats.is_empty() || !require_space(call, "dst", destination.region, Space::UB)) return;
  const ElementType exact = is_float(type) ? ElementType::F32 : type;
  Formula formula;
  const Value index = formula.convert({0, ElementType::I32}, exact),
              start = formula.convert({1, type}, exact);
  formula.convert(formula.apply(Op::Add, Overflow::Natural, index, start), type);

  issue(call, Pipe::V, repeats.count,
        {writes("dst", destination.region, repeats.footprint(bits_of(type), destination.strides))},
        [formula, type, count = repeats.count, start = first.immediate](Operands operands) {
          const bool is_dense = operands[0].footprint.is_dense();
          std::vector<std::byte> staged(is_dense ? 0 : bytes_of(type, count));
          std::byte* values = is_dense ? operands[0].data() : staged.data();
          constexpr uint64_t kPiece = 1024;
          for (uint64_t done = 0; done < count; done += kPiece) {
            int32_t indices[kPiece];
            const uint64_t piece = std::min(kPiece, count - done);
            std::iota(indices, indices + piece, static_cast<int32_t>(done));
            formula(piece, values + bytes_of(type, done), {indices, scalar(&start)});
          }
          if (!is_dense) unpack(values, operands[0]);
        });
}

}  // namespace belay
