#include "belay/routines/math.h"

#include "instructions/vector/lanewise.h"
#include "routines/demands.h"
#include "routines/staged.h"

namespace belay {
namespace {

using E = ElementType;
using Kind = VectorArgument::Kind;
using Value = Formula::Value;

void expect_operands_apart_from_temporary(const Call& call, const MathArguments& arguments) {
  for (const VectorArgument* other : {&arguments.destination, &arguments.a, &arguments.b, &arguments.c}) {
    if (other->kind != Kind::Tensor) continue;
    std::byte* const data = other->region.data;
    expect_apart_from_temporary(call, arguments.temporary, other == &arguments.destination ? "dst" : "src",
                                {data, data + bytes_of(other->type, arguments.count)});
  }
}

// Issues the routine whose result `build(instruction, a, b, c)` returns. Sources are first converted to
// `type`, if there is one.
template <class Build>
void run(const Call& call, const MathArguments& arguments, std::optional<E> type, const Build& build,
         bool uses_every_source = true) {
  const E result_type = arguments.destination.type;
  const Repeats repeats =
      resolve(call, counted(arguments.count), std::max(bits_of(result_type), bits_of(arguments.a.type)));
  if (repeats.is_empty()) return;
  if (arguments.temporary.data != nullptr) expect_operands_apart_from_temporary(call, arguments);
  Lanewise instruction(call, repeats);
  Formula& formula = instruction.formula();
  const auto read = [&](const char* role, const VectorArgument& source) {
    const Value value = instruction.read(role, source);
    return type && source.kind != Kind::Absent ? formula.convert(value, *type) : value;
  };
  instruction.write(arguments.destination);
  const Value a = read(arguments.b.kind == Kind::Absent ? "src" : "src0", arguments.a);
  const Value b = read("src1", arguments.b), c = read("src2", arguments.c);
  formula.convert(
      build(instruction, a, b, c), result_type, Rounding::NearestEven,
      is_float(result_type) ? control_register(call).cast_overflow(result_type) : Overflow::Natural);
  instruction.spoil(arguments.temporary, temporary(arguments.temporary).rows.columns);
  instruction.issue(uses_every_source);
}

// The A2's routines write their destination between steps. Which of them then go wrong is not documented.
void warn_if_in_place(const Call& call, Function function, const MathArguments& arguments) {
  const bool is_allowed =
      function == Function::Gelu || function == Function::SigmoidGelu || function == Function::QuadraticGelu;
  if (is_allowed || call.core->chip().arch != Arch::Dav2201 || !is_vector_core(call)) return;
  for (const VectorArgument* source : {&arguments.a, &arguments.b}) {
    if (source->kind == Kind::Tensor && source->region.data == arguments.destination.region.data)
      return report(call, Rule::BadParameter, Severity::Warning,
                    "dst is also a source, which the reference does not allow for this routine");
  }
}

// The others have no form with a sharedTmpBuffer, or need one only for some types.
bool takes_temporary_space(Function function) {
  return function != Function::Silu && function != Function::Swish && function != Function::Log2 &&
         function != Function::Log10;
}

}  // namespace

void math_routine(const Call& call, Function function, const MathArguments& arguments) {
  if (function == Function::Power && is_integer(arguments.a.type)) function = Function::IntegerPower;
  warn_if_in_place(call, function, arguments);
  if (takes_temporary_space(function)) expect_temporary_space(call, arguments.temporary);
  run(call, arguments, working_type(function), [&](Lanewise& instruction, Value a, Value b, Value c) {
    return instruction.formula().apply(function_loop(function), a.type, a, b, c);
  });
}

void math_routine(const Call& call, Op op, const MathArguments& arguments) {
  const E type = arguments.destination.type;
  run(call, arguments, type, [&](Lanewise& instruction, Value a, Value b, Value c) {
    return instruction.formula().apply(op, control_register(call).arithmetic_overflow(type), a, b, c);
  });
}

void math_routine(const Call& call, Rounding to_whole, const MathArguments& arguments) {
  run(call, arguments, {}, [&](Lanewise& instruction, Value a, Value, Value) {
    return instruction.formula().apply(round_loop(a.type, to_whole), a.type, a);
  });
}

void math_routine(const Call& call, Composite composite, const MathArguments& arguments) {
  constexpr Overflow kNatural = Overflow::Natural;
  if (composite == Composite::Clamp) {
    run(call, arguments, {}, [](Lanewise& instruction, Value a, Value low, Value high) {
      Formula& formula = instruction.formula();
      return formula.apply(Op::Min, kNatural, formula.apply(Op::Max, kNatural, a, low), high);
    });
  } else if (composite == Composite::Where) {
    const auto choose = [](Lanewise& instruction, Value a, Value b, Value condition) {
      Formula& formula = instruction.formula();
      const Value bits = formula.apply(compare_loop(Comparison::NotEqual, E::Bool), E::Bool, condition,
                                       instruction.read("", immediate(false)));
      return formula.apply(select_loop(a.type), a.type, a, b, bits);
    };
    run(call, arguments, {}, choose, /*uses_every_source=*/false);
  } else {
    const Op op = composite == Composite::LogicalAnd  ? Op::And
                  : composite == Composite::LogicalOr ? Op::Or
                                                      : Op::Xor;
    run(call, arguments, E::Bool, [&](Lanewise& instruction, Value a, Value b, Value) {
      if (composite == Composite::LogicalNot) b = instruction.read("", immediate(true));
      return instruction.formula().apply(op, kNatural, a, b);
    });
  }
}

}  // namespace belay
