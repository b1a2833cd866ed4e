// Compare, Select, and the register through which one can feed the other.

#include <cstring>

#include "instructions/vector/lanewise.h"

namespace belay {
namespace {

using Kind = VectorArgument::Kind;
using Value = Formula::Value;

constexpr unsigned kRegisterBytes = 16;

// Unlike the mask, it belongs to the vector pipe: instructions use it when they run.
struct CompareRegister {
  alignas(uint64_t) std::byte bits[kRepeatBytes / 8];
};

std::byte* compare_register(const Call& call) { return call.core->state<CompareRegister>().bits; }

// The A2 compares whole repeats into memory, whatever the mask.
Repeats resolve_on_a2(const Call& call, const Coverage& coverage, unsigned bits) {
  const Repeats repeats = resolve(call, coverage, bits);
  if (repeats.is_contiguous && repeats.count % repeats.lanes != 0)
    report(call, Rule::BadParameter, Severity::Warning,
           "count is {}, and should be a multiple of {}, which is 256 bytes", repeats.count, repeats.lanes);
  return repeats.is_masked ? unmasked_repeats(coverage.count * repeats.lanes, bits, false) : repeats;
}

}  // namespace

void compare(const Call& call, Comparison comparison, const Coverage& coverage, const Region* bits,
             const VectorArgument& a, const VectorArgument& b) {
  const bool is_a2 = call.core->chip().arch == Arch::Dav2201;
  const unsigned width = bits_of(a.type);
  Repeats repeats = is_a2 && bits ? resolve_on_a2(call, coverage, width) : resolve(call, coverage, width);
  if (repeats.is_empty() || !require_range(call, "cmpMode", static_cast<int>(comparison), 0, 5)) return;
  if (is_a2 && !require(call, a.type != ElementType::I32 || comparison == Comparison::Equal,
                        "this chip compares int32_t only with CMPMODE::EQ"))
    return;
  // The A2 departs from IEEE 754: nothing is unequal to NaN.
  if (is_a2 && comparison == Comparison::NotEqual) comparison = Comparison::LessOrGreater;

  Lanewise instruction(call, repeats);
  bits ? instruction.write_bits(*bits) : instruction.write_register_bits(compare_register(call));
  const Value x = instruction.read("src0", a), y = instruction.read("src1", b);
  instruction.formula().apply(compare_loop(comparison, a.type), ElementType::Bool, x, y);
  instruction.issue();
}

void select(const Call& call, SelectMode mode, const Coverage& coverage, const VectorArgument& destination,
            const Region* bits, const VectorArgument& a, const VectorArgument& b) {
  const Repeats repeats = resolve(call, coverage, bits_of(destination.type));
  if (repeats.is_empty() || !require_range(call, "selMode", static_cast<int>(mode), 0, 2)) return;
  std::byte* const held = compare_register(call);
  Region addressed;
  if (!bits && mode == SelectMode::TwoTensors) {
    if (call.core->pipes().is_stalled(Pipe::V))
      return report(call, Rule::Unsupported, Severity::Error,
                    "Belay cannot follow the address in the compare register while the vector pipe waits");
    addressed = local_region(call, Space::UB, *reinterpret_cast<const uint32_t*>(held));
    bits = &addressed;
  }

  Lanewise instruction(call, repeats);
  instruction.write(destination);
  const Value x = instruction.read("src0", a);
  const Value y =
      b.kind == Kind::Absent ? instruction.read_register_scalar(held, a.type) : instruction.read("src1", b);
  const bool has_scalar = a.kind != Kind::Tensor || b.kind != Kind::Tensor;
  const Value takes_x =
      bits ? instruction.read_bits("selMask", *bits, mode == SelectMode::SameBitsEachRepeat && !has_scalar)
           : instruction.read_register_bits(held);
  instruction.formula().apply(select_loop(a.type), a.type, x, y, takes_x);
  instruction.issue(/*uses_every_source=*/false);
}

void load_compare_register(const Call& call, const Region& source) {
  if (call.core->id().kind == CoreKind::Cube || !require_space(call, "src", source, Space::UB)) return;
  issue(call, Pipe::V, 0, {reads("src", source, Footprint::dense(kRegisterBytes), kRegisterBytes)},
        [held = compare_register(call)](Operands operands) {
          std::memcpy(held, operands[0].data(), kRegisterBytes);
        });
}

void store_compare_register(const Call& call, const Region& destination) {
  if (call.core->id().kind == CoreKind::Cube || !require_space(call, "dst", destination, Space::UB)) return;
  issue(call, Pipe::V, 0, {writes("dst", destination, Footprint::dense(kRegisterBytes), kRegisterBytes)},
        [held = compare_register(call)](Operands operands) {
          std::memcpy(operands[0].data(), held, kRegisterBytes);
        });
}

}  // namespace belay
