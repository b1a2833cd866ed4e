#include "instructions/vector/lanewise.h"

#include <cstring>

#include "belay/support/arithmetic.h"
#include "instructions/vector/dense_loop.h"

namespace belay {

namespace {

using Kind = VectorArgument::Kind;

// Whether a tensor's lanes follow each other without gaps.
bool has_no_gaps(const VectorArgument& tensor, const Repeats& repeats) {
  return tensor.kind != Kind::Tensor ||
         (tensor.strides.block == 1 && (repeats.times == 1 || tensor.strides.repeat * 8 * kBlockBytes ==
                                                                  repeats.lanes * bits_of(tensor.type)));
}

__attribute__((noinline)) void issue_any(const Call& call, const Repeats& repeats, const Loop& loop,
                                         const VectorArgument& destination, const VectorArgument& a,
                                         const VectorArgument& b) {
  Lanewise instruction(call, repeats);
  instruction.write(destination);
  const Formula::Value x = instruction.read(b.kind == Kind::Tensor ? "src0" : "src", a),
                       y = instruction.read("src1", b);
  instruction.formula().apply(loop, destination.type, x, y);
  instruction.issue();
}

}  // namespace

void issue_loop(const Call& call, const Repeats& repeats, const Loop& loop, const VectorArgument& destination,
                const VectorArgument& a, const VectorArgument& b) {
  const bool is_dense = repeats.is_contiguous || (!repeats.is_masked && has_no_gaps(destination, repeats) &&
                                                  has_no_gaps(a, repeats) && has_no_gaps(b, repeats));
  if (!is_dense || !try_dense_loop(call, repeats.count, loop, destination, a, b))
    issue_any(call, repeats, loop, destination, a, b);
}

int8_t Lanewise::add_operand(const char* role, Access access, const Region& region,
                             const Footprint& footprint, unsigned alignment) {
  is_valid_ = is_valid_ && require_space(call_, role, region, Space::UB);
  operands_[operand_count_] = operand(role, access, region, footprint, alignment);
  work_.is_dense &= footprint.is_dense();
  return static_cast<int8_t>(operand_count_++);
}

Lanewise::Value Lanewise::add_stream(ElementType type, int8_t operand, const LaneStream& stream) {
  const uint8_t index = work_.stream_count++;
  work_.operand_of[index] = operand;
  work_.streams[index] = stream;
  return {static_cast<uint8_t>(index - 1), type};
}

Lanewise::Value Lanewise::add_tensor(const char* role, Access access, const VectorArgument& tensor) {
  const Repeats& repeats = work_.repeats;
  const auto bits = static_cast<uint8_t>(bits_of(tensor.type));
  const int8_t operand = add_operand(role, access, tensor.region, repeats.footprint(bits, tensor.strides));
  if (repeats.is_contiguous)
    return add_stream(tensor.type, operand, {nullptr, kBlockBytes, repeats.lanes * bits / 8, bits});
  return add_stream(tensor.type, operand,
                    {nullptr, tensor.strides.block * kBlockBytes, tensor.strides.repeat * kBlockBytes, bits});
}

Lanewise::Value Lanewise::add_bits(const char* role, Access access, const Region& region,
                                   bool same_each_repeat) {
  const Repeats& repeats = work_.repeats;
  const uint32_t row_bytes = repeats.lanes / 8, stride = same_each_repeat ? 0 : row_bytes;
  const Footprint footprint =
      Footprint::dense(row_bytes).repeated(repeats.times, stride).truncated(ceil_div(repeats.count, 8));
  work_.is_dense &= !repeats.is_masked;
  return add_stream(ElementType::Bool, add_operand(role, access, region, footprint),
                    {nullptr, kBlockBytes, stride, 1});
}

void Lanewise::write(const VectorArgument& destination, const char* role) {
  destination_type_ = add_tensor(role, Access::Write, destination).type;
}

void Lanewise::write_bits(const Region& destination) { add_bits("dst", Access::Write, destination, false); }

void Lanewise::write_register_bits(std::byte* bits) { read_register_bits(bits); }

Lanewise::Value Lanewise::read(const char* role, const VectorArgument& source) {
  const LaneStream as_scalar = {nullptr, 0, 0, static_cast<uint8_t>(bits_of(source.type)), true};
  switch (source.kind) {
    case Kind::Absent:
      return {};
    case Kind::Tensor:
      return add_tensor(role, Access::Read, source);
    case Kind::Immediate:
      work_.immediates[work_.stream_count] = source.immediate;
      return add_stream(source.type, kNoOperand, as_scalar);
    case Kind::FirstElement: {
      const uint64_t bytes = bytes_of(source.type);
      return add_stream(source.type,
                        add_operand(role, Access::Read, source.region, Footprint::dense(bytes), bytes),
                        as_scalar);
    }
    default:
      operands_[0].access = Access::Update;
      return add_stream(destination_type_, 0, work_.streams[0]);
  }
}

Lanewise::Value Lanewise::read_bits(const char* role, const Region& source, bool same_each_repeat) {
  return add_bits(role, Access::Read, source, same_each_repeat);
}

Lanewise::Value Lanewise::read_register_bits(std::byte* bits) {
  work_.is_dense = false;
  return add_stream(ElementType::Bool, kNoOperand, {bits, kBlockBytes, 0, 1});
}

Lanewise::Value Lanewise::read_register_scalar(std::byte* value, ElementType type) {
  return add_stream(type, kNoOperand, {value, 0, 0, static_cast<uint8_t>(bits_of(type)), true});
}

void Lanewise::spoil(const Region& space, uint64_t bytes) {
  if (bytes) add_operand("sharedTmpBuffer", Access::Scratch, space, Footprint::dense(bytes));
}

Overlap Lanewise::find_overlap() const {
  if (work_.operand_of[0] == kNoOperand) return Overlap::Harmless;
  const LaneStream& to = work_.streams[0];
  Overlap overlap = Overlap::Harmless;
  for (unsigned i = 1; i < work_.stream_count; ++i) {
    const LaneStream& from = work_.streams[i];
    if (work_.operand_of[i] == kNoOperand || from.is_scalar) continue;
    const Operand& source = operands_[work_.operand_of[i]];
    if (!source.region.bounds.overlaps(operands_[0].region.bounds)) continue;
    const Extent read = source.extent(), written = operands_[0].extent();
    if (!read.overlaps(written)) continue;
    if (work_.is_dense && trails(written, read)) continue;
    const bool is_in_place = read.begin == written.begin && from.bits == to.bits && to.block_stride != 0 &&
                             from.block_stride == to.block_stride && from.repeat_stride == to.repeat_stride;
    if (!is_in_place) return Overlap::Unpredictable;
    // In place is harmless unless repeats share blocks, and they do not if one kind of stride clears the
    // other.
    const uint64_t blocks = ceil_div(work_.repeats.span() * to.bits, 8 * kBlockBytes);
    const bool are_apart =
        to.repeat_stride > (blocks - 1) * to.block_stride ||
        (to.repeat_stride != 0 && to.block_stride > (work_.repeats.times - 1) * to.repeat_stride);
    if (!are_apart) overlap = Overlap::Accumulating;
  }
  return overlap;
}

bool Lanewise::can_be_deferred() const {
  Core& core = *call_.core;
  return work_.is_dense && work_.overlap == Overlap::Harmless && work_.formula.is_single_loop() &&
         work_.operand_of[0] != kNoOperand && work_.streams[0].bits >= 8 &&
         core.deferred_copies().is_worth_deferring(operands_[0].footprint.length) &&
         !core.pipes().any_stalled();
}

void Lanewise::issue(bool uses_every_source) {
  if (!is_valid_) return;
  if (!work_.formula.is_valid())
    return report(call_, Rule::Unsupported, Severity::Error, "Belay has no such operation on {}",
                  name_of(destination_type_));
  work_.overlap = find_overlap();
  const Instruction instruction{call_, Pipe::V, uses_every_source ? work_.repeats.count : 0, operands_,
                                operand_count_};
  if (!can_be_deferred()) return belay::issue(instruction, work_);
  Core& core = *call_.core;
  if (!core.observe(instruction)) return;
  core.deferred_copies().prepare(instruction);
  work_({operands_, operand_count_}, &core.deferred_copies());
}

void Lanewise::Work::operator()(Operands operands, DeferredCopies* later) const {
  uint64_t scalars[kMaxStreams];
  const auto address = [&](unsigned i) {
    std::byte* data = operand_of[i] == kNoOperand ? streams[i].data : operands[operand_of[i]].data();
    if (!streams[i].is_scalar) return data;
    // The destination may overwrite a scalar that lies in a tensor.
    if (data) std::memcpy(&scalars[i], data, ceil_div(streams[i].bits, 8));
    if (!data) scalars[i] = immediates[i];
    return reinterpret_cast<std::byte*>(&scalars[i]);
  };
  if (is_dense && overlap == Overlap::Harmless) {
    Source inputs[Formula::kMaxInputs];
    for (unsigned i = 1; i < stream_count; ++i) inputs[i - 1] = {address(i), streams[i].is_scalar};
    if (!later) return formula(repeats.count, address(0), inputs);
    return formula.with_single_loop(inputs, [&](const Loop& loop, const auto& sources) {
      later->loop().reset(loop, repeats.count);
      later->loop().bind(sources);
      later->run_loop(operands[0].extent(), true);
    });
  }
  LaneStream placed[kMaxStreams];
  for (unsigned i = 0; i < stream_count; ++i) {
    placed[i] = streams[i];
    placed[i].data = address(i);
  }
  run_repeats(formula, repeats, overlap, placed[0], {placed + 1, stream_count - 1u});
}

}  // namespace belay
