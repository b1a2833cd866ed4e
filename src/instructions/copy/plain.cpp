// Copies that keep the order of the data: DataCopy and DataCopyPad.

#include <bit>
#include <cstring>

#include "belay/instructions/copy.h"
#include "belay/instructions/cube.h"
#include "belay/instructions/transfer_settings.h"
#include "belay/numerics/loops.h"
#include "belay/support/arithmetic.h"
#include "instructions/copy/atomic.h"
#include "instructions/copy/route.h"
#include "instructions/limits.h"

namespace belay {
namespace {

constexpr int64_t kMaxBursts = 4095, kMaxBurstBytes = (1 << 21) - 1,
                  kMaxGlobalStride = (int64_t{1} << 40) - 1;

struct CopyRegisters {
  std::optional<uint64_t> pad_value;
  CopyLoops loads, stores;
};

bool is_once(const CopyLoops& loops) { return loops.inner.count == 1 && loops.outer.count == 1; }

// The bursts of one copy, with the loops of the 950 around them.
class BurstLayout {
 public:
  BurstLayout(const Call& call, const Region& dst, const Region& src, uint64_t count, int64_t dst_pitch,
              int64_t src_pitch)
      : count_(count), dst_pitch_(dst_pitch), src_pitch_(src_pitch) {
    if (call.core->chip().arch == Arch::Dav2201) return;
    if (src.space == Space::Global && dst.space == Space::UB)
      loops_ = call.core->registers<CopyRegisters>().loads;
    if (src.space == Space::UB && dst.space == Space::Global)
      loops_ = call.core->registers<CopyRegisters>().stores;
  }

  // The first `bytes` of each burst.
  Footprint dst(uint64_t bytes) const { return around(bytes, dst_pitch_, &CopyLoops::Loop::dst_stride); }
  Footprint src(uint64_t bytes) const { return around(bytes, src_pitch_, &CopyLoops::Loop::src_stride); }

 private:
  Footprint around(uint64_t bytes, int64_t pitch, int64_t CopyLoops::Loop::* stride) const {
    Footprint footprint = Footprint::dense(bytes);
    footprint.repeated(count_, pitch)
        .repeated(loops_.inner.count, loops_.inner.*stride)
        .repeated(loops_.outer.count, loops_.outer.*stride);
    return footprint;
  }

  uint64_t count_;
  int64_t dst_pitch_, src_pitch_;
  CopyLoops loops_;
};

void transfer(const Call& call, Pipe pipe, const Region& dst, const Region& src, const BurstLayout& layout,
              uint64_t bytes, unsigned dst_alignment = kBlockBytes) {
  const Operand destination = writes("dst", landing_of(call, dst, src), layout.dst(bytes), dst_alignment);
  if (destination.footprint.length != 0)
    issue_transfer(call, pipe, destination, reads("src", src, layout.src(bytes)));
}

// Most copies are one burst between UB and global memory, with no padding, loop or atomic. Issues
// such a copy, and returns whether it was one.
__attribute__((always_inline)) inline bool try_plain_burst(const Call& call, const Region& dst,
                                                           const Region& src, uint64_t bytes) {
  Core& core = *call.core;
  if (bytes == 0 || core.id().kind != CoreKind::Vector) return false;
  const CopyRegisters* registers = core.changed_registers<CopyRegisters>();
  if (src.space == Space::Global && dst.space == Space::UB) {
    if (bytes % kBlockBytes != 0 || (registers && !is_once(registers->loads))) return false;
    return issue_load(call, dst, src, bytes), true;
  }
  const AtomicMode* atomic = core.changed_registers<AtomicMode>();
  if (src.space != Space::UB || dst.space != Space::Global || (atomic && atomic->is_on()) ||
      (registers && !is_once(registers->stores)))
    return false;
  return issue_store(call, dst, src, bytes), true;
}

// Without a value the bytes are left undefined.
void pad(const Call& call, const Region& dst, const Footprint& bytes, unsigned alignment,
         unsigned element_bytes, std::optional<uint64_t> value) {
  if (bytes.length == 0) return;
  issue(call, Pipe::MTE2, 0, {operand("dst", value ? Access::Write : Access::Scratch, dst, bytes, alignment)},
        [=](Operands operands) {
          if (!value) return;
          std::byte pattern[2 * kBlockBytes];
          fill(integer_type(8 * element_bytes, false), sizeof pattern / element_bytes, pattern, &*value);
          operands[0].footprint.for_each_range([&](int64_t offset, uint64_t size, uint64_t) {
            std::memcpy(operands[0].data() + offset, pattern, std::min(size, sizeof pattern));
          });
        });
}

// The rest of a burst's last block repeats the burst's first element.
void pad_with_first(const Call& call, const Region& rest, const Region& src, const BurstLayout& layout,
                    uint64_t bytes, unsigned element_bytes) {
  const Operand first = reads("src", src, layout.src(element_bytes));
  if (bytes == 0 || first.footprint.length == 0) return;
  issue(call, Pipe::MTE2, 0, {writes("dst", rest, layout.dst(bytes), 1), first}, [=](Operands operands) {
    const auto firsts = std::make_unique_for_overwrite<std::byte[]>(operands[1].footprint.length);
    pack(operands[1], firsts.get());
    const std::byte* element = firsts.get();
    operands[0].footprint.for_each_range([&](int64_t offset, uint64_t, uint64_t) {
      fill(integer_type(8 * element_bytes, false), bytes / element_bytes, operands[0].data() + offset,
           element);
      element += element_bytes;
    });
  });
}

void load_padded(const Call& call, const Region& dst, const Region& src, const Bursts& bursts,
                 const BurstPadding& padding) {
  const unsigned element = padding.element_bytes;
  const int64_t left = padding.compact ? 0 : padding.left * element;
  const int64_t right = padding.compact ? 0 : padding.right * element;
  if (!require(call, std::max(left, right) <= kBlockBytes,
               "leftPadding and rightPadding take {} and {} bytes, and neither may pass 32", left, right))
    return;

  const int64_t data = padding.compact ? bursts.count * bursts.length : bursts.length;
  const int64_t padded = round_up(left + data + right, kBlockBytes);
  const int64_t src_pitch = bursts.length + bursts.src_gap;
  const BurstLayout layout(call, dst, src, bursts.count,
                           padding.compact ? bursts.length : padded + bursts.dst_gap * kBlockBytes,
                           src_pitch);
  transfer(call, Pipe::MTE2, dst.offset_by(left), src, layout, bursts.length, left ? 1 : kBlockBytes);
  if (padded == data) return;

  const BurstLayout edges = padding.compact ? BurstLayout(call, dst, src, 1, 0, 0) : layout;
  const Region rest = dst.offset_by(left + data);
  const std::optional<uint64_t> value =
      padding.has_value ? padding.value : call.core->registers<CopyRegisters>().pad_value;
  const bool is_950 = call.core->chip().arch == Arch::Dav3510;
  if (left == 0 && right == 0 && !(is_950 && value))
    return pad_with_first(call, rest, src, edges, padded - data,
                          std::min<int64_t>(element, std::bit_floor<uint64_t>(data)));
  pad(call, dst, edges.dst(left), kBlockBytes, element, value);
  pad(call, rest, edges.dst(padded - left - data), 1, element, value);
}

bool require_burst_count(const Call& call, int64_t count) {
  return require_field(call, "blockCount", count, kMaxBursts);
}

bool require_byte_bursts(const Call& call, const Bursts& bursts, bool is_load) {
  if (!require_burst_count(call, bursts.count) ||
      !require_range(call, "blockLen", bursts.length, 0, kMaxBurstBytes))
    return false;
  if (call.core->chip().arch == Arch::Dav2201 || bursts.count <= 1) return true;
  return require_range(call, "srcStride", bursts.src_gap, is_load ? -bursts.length : 0,
                       is_load ? kMaxGlobalStride : UINT16_MAX) &&
         require_range(call, "dstStride", bursts.dst_gap, 0, is_load ? UINT16_MAX : kMaxGlobalStride);
}

__attribute__((noinline)) void transfer_bytes(const Call& call, const Region& dst, const Region& src,
                                              const Bursts& bursts, const BurstPadding& padding) {
  const auto pipe = pipe_between(call, dst, src);
  const bool is_load = src.space == Space::Global;
  if (!pipe || bursts.count == 0 || bursts.length == 0) return;
  if (bursts.length % padding.element_bytes != 0) [[unlikely]]
    report(call, Rule::BadParameter, Severity::Warning,
           "blockLen is {} bytes, which is not whole elements of {}", bursts.length, padding.element_bytes);
  if (is_load) return load_padded(call, dst, src, bursts, padding);

  const int64_t src_pitch =
      padding.compact ? bursts.length : round_up(bursts.length, kBlockBytes) + bursts.src_gap * kBlockBytes;
  transfer(call, *pipe, dst, src,
           BurstLayout(call, dst, src, bursts.count, bursts.length + bursts.dst_gap, src_pitch),
           bursts.length);
}

__attribute__((noinline)) void transfer_elements(const Call& call, const Region& dst, const Region& src,
                                                 uint64_t bytes) {
  if (is_table(dst.space)) return load_table(call, dst, src, bytes);
  const auto pipe = pipe_between(call, dst, src);
  if (!pipe) return;
  const uint64_t whole = bytes / kBlockBytes * kBlockBytes;
  if (whole != bytes) [[unlikely]]
    report(call, Rule::PartialBlock, Severity::Warning,
           "is asked for {} bytes and copies {}, the whole 32-byte blocks. DataCopyPad copies any length",
           bytes, whole);
  transfer(call, *pipe, dst, src, BurstLayout(call, dst, src, 1, 0, 0), whole);
}

}  // namespace

void copy_elements(const Call& call, const Region& dst, const Region& src, uint64_t bytes) {
  if (bytes % kBlockBytes != 0 || !try_plain_burst(call, dst, src, bytes))
    transfer_elements(call, dst, src, bytes);
}

void copy_blocks(const Call& call, const Region& dst, const Region& src, const Bursts& bursts) {
  if (bursts.count == 1 && try_plain_burst(call, dst, src, bursts.length * kBlockBytes)) return;
  if (is_table(dst.space)) return load_table(call, dst, ElementType::U8, src, ElementType::U8, bursts);
  const auto pipe = pipe_between(call, dst, src);
  if (!pipe || !require_burst_count(call, bursts.count)) return;
  const BurstLayout layout(call, dst, src, bursts.count, (bursts.length + bursts.dst_gap) * kBlockBytes,
                           (bursts.length + bursts.src_gap) * kBlockBytes);
  transfer(call, *pipe, dst, src, layout, bursts.length * kBlockBytes);
}

void copy_bytes(const Call& call, const Region& dst, const Region& src, const Bursts& bursts,
                const BurstPadding& padding) {
  if (!require_byte_bursts(call, bursts, src.space == Space::Global)) return;
  const bool is_bare = bursts.count == 1 && padding.left == 0 && padding.right == 0 &&
                       (bursts.length & (padding.element_bytes - 1)) == 0;
  if (!is_bare || !try_plain_burst(call, dst, src, bursts.length))
    transfer_bytes(call, dst, src, bursts, padding);
}

TransferSettings& transfer_settings(const Call& call) { return call.core->registers<TransferSettings>(); }

void copy_pitched(const Call& call, const Region& dst, const Region& src, int64_t count, int64_t length,
                  int64_t dst_pitch, int64_t src_pitch, BurstPadding padding) {
  if (count <= 1) return copy_bytes(call, dst, src, {count, length, 0, 0}, padding);
  const bool is_load = src.space == Space::Global;
  const int64_t local_pitch = is_load ? dst_pitch : src_pitch;
  const int64_t padded =
      round_up(length + (padding.left + padding.right) * padding.element_bytes, kBlockBytes);
  padding.compact = local_pitch == length && local_pitch != padded;
  if (!require(call, padding.compact || local_pitch % kBlockBytes == 0,
               "the stride in local memory is {} bytes, and must be len_burst or a multiple of 32",
               local_pitch))
    return;
  const int64_t local_gap = padding.compact ? 0 : (local_pitch - padded) / int64_t{kBlockBytes};
  // Unlike a gap, a pitch can make bursts overlap.
  if (!require_byte_bursts(call, {count, length, 0, 0}, is_load)) return;
  transfer_bytes(
      call, dst, src,
      {count, length, is_load ? src_pitch - length : local_gap, is_load ? local_gap : dst_pitch - length},
      padding);
}

void set_pad_value(const Call& call, uint64_t bits) {
  call.core->registers<CopyRegisters>().pad_value = bits;
}

void set_copy_loops(const Call& call, Space destination, const CopyLoops& loops) {
  const bool is_load = destination == Space::UB;
  for (const CopyLoops::Loop& loop : {loops.inner, loops.outer}) {
    const int64_t local_stride = is_load ? loop.dst_stride : loop.src_stride;
    if (!require_range(call, "a loop's size", loop.count, 0, kMaxBurstBytes) ||
        !require(call, loop.count <= 1 || local_stride % kBlockBytes == 0,
                 "a loop's stride in UB is {} bytes, and must be a multiple of 32", local_stride))
      return;
  }
  CopyRegisters& registers = call.core->registers<CopyRegisters>();
  (is_load ? registers.loads : registers.stores) = loops;
}

void fill_global(const Call& call, const Region& dst, unsigned element_bytes, uint64_t count, uint64_t bits) {
  if (call.core->launch().kernel.vectors_per_block == 0) {
    report(call, Rule::BadParameter, Severity::Warning,
           "does nothing in a kernel without vector cores: it fills global memory from UB");
  }
  if (!is_vector_core(call) || count == 0) return;
  issue(call, Pipe::MTE3, count, {writes("dst", dst, Footprint::dense(count * element_bytes))},
        [=](Operands operands) {
          fill(integer_type(8 * element_bytes, false), count, operands[0].data(), &bits);
        });
}

}  // namespace belay
