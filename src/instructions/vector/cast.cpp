#include "instructions/vector/cast.h"

#include <fmt/ranges.h>

#include <bit>
#include <cstring>
#include <vector>

#include "belay/instructions/cast_table.h"
#include "belay/support/arithmetic.h"
#include "instructions/vector/lanewise.h"

namespace belay {
namespace {

using E = ElementType;
using Value = Formula::Value;

constexpr const char* kModeNames[] = {"CAST_NONE",  "CAST_RINT",  "CAST_FLOOR", "CAST_CEIL",
                                      "CAST_ROUND", "CAST_TRUNC", "CAST_ODD",   "CAST_HYBRID"};

// The A2 skips a Cast in a mode that the pair lacks. What the 950 does is not documented.
bool check_mode(const Call& call, uint8_t mode, E to, E from) {
  const Arch arch = call.core->chip().arch;
  if (!require_range(call, "roundMode", mode, 0, std::size(kModeNames) - 1)) return false;
  const uint8_t modes = cast_modes(arch, to, from);
  // The 950's Truncate has more types than Cast, and its CAST_NONE stands for CAST_RINT anywhere.
  if (modes >> mode & 1 || (arch == Arch::Dav3510 && (to == from || mode == 0))) return true;
  std::vector<const char*> allowed;
  for (size_t i = 0; i < std::size(kModeNames); ++i)
    if (modes >> i & 1) allowed.push_back(kModeNames[i]);
  report(call, Rule::BadParameter, arch == Arch::Dav2201 ? Severity::Error : Severity::Warning,
         "{} does not convert {} to {}; use {}", kModeNames[mode], name_of(from), name_of(to),
         fmt::join(allowed, ", "));
  return arch != Arch::Dav2201;
}

struct DequantSettings {
  float scale[kDequantLanes], offset[kDequantLanes];
  bool is_signed[kDequantLanes];

  void set(unsigned lane, uint64_t packed) {
    // The hardware keeps ten bits of the scale's mantissa.
    scale[lane] = std::bit_cast<float>(static_cast<uint32_t>(packed) & 0xFFFFE000);
    offset[lane] = static_cast<float>(static_cast<int64_t>(packed << (64 - 46)) >> (64 - 9));
    is_signed[lane] = packed >> 46 & 1;
  }
};

// Guess, from the documented steps of the cube's quantisation: the product saturates to 9 bits before the
// offset.
void dequantize_block(const DequantSettings& settings, const std::byte* source, std::byte* result) {
  float values[kDequantLanes];
  convert_loop(E::F32, E::I16)(kDequantLanes, values, source);
  arithmetic_loop(Op::Mul, E::F32)(kDequantLanes, values, values, settings.scale);
  round_loop(E::F32, Rounding::NearestEven)(kDequantLanes, values, values);
  for (unsigned lane = 0; lane < kDequantLanes; ++lane) {
    const float lowest = settings.is_signed[lane] ? -128 : 0;
    const float sum = std::clamp(values[lane], -256.0f, 255.0f) + settings.offset[lane];
    result[lane] = static_cast<std::byte>(static_cast<int>(std::max(lowest, std::min(sum, lowest + 255))));
  }
}

}  // namespace

Loop cast_loop(const Call& call, uint8_t mode, E to, E from) {
  if (!check_mode(call, mode, to, from)) return {};
  const Rounding rounding = rounding_of_mode(mode);
  // Widening an integer always saturates, so a negative one becomes an unsigned 0.
  const bool widens = is_integer(to) && is_integer(from) && bits_of(to) > bits_of(from);
  const Overflow overflow = widens ? Overflow::Saturate : control_register(call).cast_overflow(to);
  const Loop loop = to == from ? round_loop(to, rounding) : convert_loop(to, from, rounding, overflow);
  require(call, static_cast<bool>(loop), "{} cannot be converted to {}", name_of(from), name_of(to));
  return loop;
}

void cast(const Call& call, uint8_t mode, const Coverage& coverage, const VectorArgument& destination,
          const VectorArgument& source) {
  const E to = destination.type, from = source.type;
  if (to == E::F16 && from == E::I32) return dequantize_to_half(call, coverage, destination, source);
  const Repeats repeats = resolve(call, coverage, std::max(bits_of(to), bits_of(from)));
  if (repeats.is_empty()) return;
  const Loop loop = cast_loop(call, mode, to, from);
  if (!loop) return;
  if (repeats.is_contiguous && (to == E::I4 || from == E::I4) &&
      !require(call, repeats.count % 2 == 0, "count is {}, and must be even for int4b_t", repeats.count))
    return;
  issue_loop(call, repeats, loop, destination, source);
}

void set_dequant_scale(const Call& call, uint64_t bits) { vector_registers(call).dequant_scale = bits; }

void dequantize_to_half(const Call& call, const Coverage& coverage, const VectorArgument& destination,
                        const VectorArgument& a, const VectorArgument& b) {
  const Repeats repeats = resolve(call, coverage, bits_of(E::I32));
  if (repeats.is_empty()) return;
  const std::optional<uint64_t> scale = vector_registers(call).dequant_scale;
  if (!scale)
    report(call, Rule::BadParameter, Severity::Warning,
           "int32_t becomes half by a scale that SetDeqScale has not set; Belay takes it to be 1");
  const bool adds = b.kind != VectorArgument::Kind::Absent;
  Lanewise instruction(call, repeats);
  Formula& formula = instruction.formula();
  instruction.write(destination);
  Value value = instruction.read(adds ? "src0" : "src", a);
  if (adds) value = formula.apply(Op::Add, Overflow::Natural, value, instruction.read("src1", b));
  const Value factor = instruction.read("", immediate(scale ? decode_float(E::F16, *scale & 0xFFFF) : 1.0f));
  value = formula.apply(Op::Mul, Overflow::Natural, formula.convert(value, E::F32), factor);
  if (adds) value = formula.apply(Op::Relu, Overflow::Natural, value);
  formula.convert(value, E::F16, Rounding::NearestEven, control_register(call).cast_overflow(E::F16));
  instruction.issue();
}

void set_dequant_table(const Call& call, const Region& table, const uint64_t* settings) {
  if (!require_space(call, "vdeq", table, Space::UB)) return;
  std::array<uint64_t, kDequantLanes> words;
  std::copy_n(settings, kDequantLanes, words.begin());
  issue(call, Pipe::V, 0, {writes("vdeq", table, Footprint::dense(sizeof(words)))},
        [words](Operands operands) { std::memcpy(operands[0].data(), words.data(), sizeof(words)); });
  set_dequant_scale(call, local_offset(table.data) / kBlockBytes);
}

void dequantize_to_bytes(const Call& call, const Coverage& coverage, const VectorArgument& destination,
                         const VectorArgument& source, bool uses_table, bool fills_second_half) {
  Repeats repeats = resolve(call, coverage, bits_of(E::I16));
  const std::optional<uint64_t> scale = vector_registers(call).dequant_scale;
  if (repeats.is_empty() || !require_space(call, "dst", destination.region, Space::UB) ||
      !require_space(call, "src", source.region, Space::UB) ||
      !require(call, scale.has_value(), "SetDeqScale has not been called"))
    return;
  const Strides strides = repeats.is_contiguous ? Strides{} : destination.strides;
  const Footprint halves = Footprint::dense(kDequantLanes)
                               .repeated(kBlocksPerRepeat, int64_t{strides.block} * kBlockBytes)
                               .repeated(repeats.times, int64_t{strides.repeat} * kBlockBytes)
                               .truncated(repeats.count)
                               .masked(repeats.mask, repeats.lanes, 1);
  const Region table = local_region(call, Space::UB, uses_table ? (*scale & 0x3FFF) * kBlockBytes : 0);
  Operand operands[] = {writes("dst", destination.region.offset_by(fills_second_half ? kDequantLanes : 0),
                               halves, kDequantLanes),
                        reads("src", source.region, repeats.footprint(bits_of(E::I16), source.strides)),
                        reads("vdeq", table, Footprint::dense(kDequantLanes * sizeof(uint64_t)))};
  issue(Instruction{call, Pipe::V, 0, operands, uses_table ? 3u : 2u},
        [packed = *scale, count = round_up(repeats.count, kDequantLanes)](Operands operands) {
          DequantSettings settings;
          for (unsigned lane = 0; lane < kDequantLanes; ++lane)
            settings.set(lane, operands.size() == 3 ? operands[2].data<uint64_t>()[lane] : packed);
          std::vector<std::byte> values(bytes_of(E::I16, count)), results(count);
          pack(operands[1], values.data());
          for (size_t i = 0; i < count; i += kDequantLanes)
            dequantize_block(settings, &values[2 * i], &results[i]);
          unpack(results.data(), operands[0]);
        });
}

}  // namespace belay
