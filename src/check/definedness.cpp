#include "check/definedness.h"

#include "belay/support/arithmetic.h"
#include "device/core.h"
#include "device/global_poison.h"

namespace belay {
namespace {

constexpr uint64_t kWordBytes = sizeof kGlobalPoison;
constexpr int64_t kDoubtfulBytes = 3;

std::byte* as_address(uint64_t number) { return reinterpret_cast<std::byte*>(number); }
uint64_t as_number(const std::byte* address) { return reinterpret_cast<uintptr_t>(address); }

// A ByteSet holds lanes as addresses. They start above zero, as arithmetic on a null pointer is undefined.
constexpr uint64_t kFirstLaneKey = uint64_t{1} << 32;
std::byte* lane_key(uint64_t lane) { return as_address(kFirstLaneKey + lane); }
uint64_t lane_of(const std::byte* key) { return as_number(key) - kFirstLaneKey; }

// Reading all of a long transfer would double its cost. What is left unwritten is nearly always its head or
// its tail.
inline bool seems_written(Extent hull, bool is_dense) {
  constexpr uint64_t kShortBytes = 2048;
  const auto [begin, end] = hull;
  if (is_unwritten_word(begin) || is_unwritten_word(end - 1)) return false;
  if (!is_dense || hull.size() > kShortBytes) return true;
  for (const std::byte* probe = begin + kBlockBytes - 1; probe < end; probe += kBlockBytes) {
    if (is_unwritten_word(probe)) return false;
  }
  return true;
}

// Data that stops short of a word's end can match the pattern by chance, so a few bytes next to written
// ones get the benefit of the doubt.
template <class Visit>
void for_each_unwritten(Extent range, const Visit& visit) {
  const auto next_word = [&](std::byte* at) {
    return std::min(range.end, at + (kWordBytes - as_number(at) % kWordBytes));
  };
  for (std::byte* at = range.begin; at < range.end;) {
    std::byte* const begin = at;
    while (at < range.end && is_unwritten_word(at)) at = next_word(at);
    const int64_t head = begin == range.begin ? 0 : kDoubtfulBytes,
                  tail = at == range.end ? 0 : kDoubtfulBytes;
    if (at - begin > std::max(head + tail, kDoubtfulBytes)) visit(Extent{begin + head, at - tail});
    at = next_word(at);
  }
}

// DataCopy moves whole blocks, and cores that each store one value take a cache line apiece. So a short
// result takes the rest of its block or line along. The arguments are positions in a stream.
bool is_padding(uint64_t begin, uint64_t end, uint64_t length) {
  if (length == kCacheLineBytes && end == length) return begin > 0;
  return end - begin < kBlockBytes && end % kBlockBytes == 0;
}

}  // namespace

// Other cores may be writing the word, as they may on the card.
__attribute__((no_sanitize("thread"))) bool is_unwritten_word(const std::byte* address) {
  return *reinterpret_cast<const uint64_t*>(address - as_number(address) % kWordBytes) == kGlobalPoison;
}

void Definedness::reset() {
  defined_tiles_.fill({});
  defined_.clear();
  exposed_.clear();
  spreads_.clear();
}

inline bool Definedness::is_surely_defined(const Touch& touch) const {
  if (!touch.is_global) return defined_.contains(touch.hull);
  return touch.allocation.begin == nullptr || seems_written(touch.hull, touch.is_dense);
}

// Visits each undefined stretch of the operand, with its position in the stream.
template <class Visit>
void Definedness::for_each_undefined(const Touch& touch, const Visit& visit) const {
  touch.for_each_range([&](Extent range, uint64_t position) {
    const auto visit_gap = [&](Extent gap) { visit(gap, position + (gap.begin - range.begin)); };
    if (touch.is_global) {
      for_each_unwritten(range, visit_gap);
    } else {
      defined_.for_each_gap(range, visit_gap);
    }
  });
}

Definedness::Origin Definedness::origin_of(const Call& call, const Touch& touch, Extent undefined) const {
  const Extent first_byte{undefined.begin, undefined.begin + 1};
  for (auto spread = spreads_.rbegin(); spread != spreads_.rend(); ++spread) {
    if (spread->hull.contains(first_byte)) return spread->origin;
  }
  if (touch.is_global)
    undefined.begin = std::max(touch.hull.begin, undefined.begin - as_number(undefined.begin) % kWordBytes);
  return {touch.space(), undefined, touch.base(), call.site, call.api};
}

// Where the flow is unknown, undefined padding may never reach the result. A source that is undefined
// throughout must, as must what an atomic result is added to, except in a vector instruction, which may
// choose between its sources.
bool Definedness::all_depends_on_undefined(const Instruction& instruction,
                                           std::span<const Touch> touches) const {
  int sources = 0, undefined = 0;
  for (const Touch& touch : touches) {
    if (!touch.operand->is_read()) continue;
    ++sources;
    undefined += touch.is_global
                     ? touch.operand->access == Access::Atomic && is_unwritten_word(touch.hull.begin) &&
                           is_unwritten_word(touch.hull.end - 1)
                     : !defined_.intersects(touch.hull);
  }
  return instruction.pipe == Pipe::V ? undefined == sources : undefined > 0;
}

std::optional<Definedness::Origin> Definedness::find_undefined_lanes(const Instruction& instruction,
                                                                     std::span<const Touch> touches) {
  std::optional<Origin> origin;
  for (const Touch& touch : touches) {
    if (!touch.operand->is_read() || is_surely_defined(touch)) continue;
    const uint64_t length = touch.operand->footprint.length, lanes = instruction.lanes;
    const auto mark = [&](Extent gap, uint64_t first_lane, uint64_t end_lane) {
      if (!origin) {
        undefined_lanes_.clear();
        origin = origin_of(instruction.call, touch, gap);
      }
      undefined_lanes_.add({lane_key(first_lane), lane_key(end_lane)});
    };
    if (lanes > 0) {
      for_each_undefined(touch, [&](Extent gap, uint64_t position) {
        mark(gap, position * lanes / length, ceil_div((position + gap.size()) * lanes, length));
      });
    } else if (touch.space() == Space::FixpipeBuffer) {
      // Each scale makes a column of the result. Those of less than a fractal may be its padding.
      for_each_undefined(touch, [&](Extent gap, uint64_t) {
        if (gap.size() >= 16 * sizeof(uint64_t)) mark(gap, 0, 1);
      });
    } else if (all_depends_on_undefined(instruction, touches)) {
      mark(touch.hull, 0, 1);
    }
  }
  return origin;
}

// Marks the operand's bytes that depend on undefined lanes alone.
Definedness::Reach Definedness::spread_to(const Touch& touch, uint64_t lanes, const Origin& origin) {
  const uint64_t length = touch.operand->footprint.length;
  Reach reach;
  Extent hull;
  touch.for_each_range([&](Extent range, uint64_t position) {
    Extent left{lane_key(position * lanes / length),
                lane_key(ceil_div((position + range.size()) * lanes, length))};
    while ((left.begin = undefined_lanes_.first_present(left)) != left.end) {
      std::byte* const stop = undefined_lanes_.first_absent(left);
      std::byte* const stream = range.begin - position;
      const Extent bytes = intersection(range, {stream + ceil_div(lane_of(left.begin) * length, lanes),
                                                stream + lane_of(stop) * length / lanes});
      left.begin = stop;
      if (bytes.size() == 0) continue;
      if (!reach.first.begin) reach.first = hull = bytes;
      reach.only_pads &= is_padding(bytes.begin - stream, bytes.end - stream, length);
      hull = hull_of(hull, bytes);
      if (!touch.is_global) exposed_.for_each_gap(bytes, [&](Extent gap) { defined_.remove(gap); });
    }
  });
  if (reach.first.begin && !touch.is_global) {
    constexpr size_t kMostSpreads = 32;
    defined_tiles_.fill({});
    std::erase_if(spreads_, [&](const Spread& old) { return hull.contains(old.hull); });
    if (spreads_.size() == kMostSpreads) spreads_.erase(spreads_.begin());
    spreads_.push_back({hull, origin});
  }
  return reach;
}

inline void Definedness::define(const Touch& touch) {
  if (touch.is_dense) return defined_.add(touch.hull);
  if (defined_.contains(touch.hull)) return;
  touch.for_each_range([&](Extent range, uint64_t) { defined_.add(range); });
}

void Definedness::report_use(const Call& call, Severity severity, const std::string& use,
                             const Origin& origin, const OperandRules& rules) {
  const std::string bytes = describe_bytes(origin.space, origin.bytes, origin.base);
  Fault fault{Rule::Uninitialized, severity, call.site,
              fmt::format("{} {}: {} was never written", call.api, use, bytes)};
  if (origin.site != call.site)
    fault.notes.push_back({origin.site, fmt::format("{} reads {}", origin.api, bytes)});
  if (const auto note = rules.reservation_note(origin.bytes.begin)) fault.notes.push_back(*note);
  report(*call.core, fault);
}

// Looking at a tile's ends would wait for memory, so the next tile's are fetched a step ahead.
inline void Definedness::prefetch_after(Extent global, Extent allocation) {
  const std::byte*& previous = last_reads_[hash_of(allocation.begin, kReadStreamBits)];
  const uintptr_t next = 2 * as_number(global.begin) - as_number(std::exchange(previous, global.begin));
  // To ask for an address that is not mapped costs a walk through the page tables.
  if (next - as_number(allocation.begin) >= allocation.size()) return;
  __builtin_prefetch(as_address(next));
  __builtin_prefetch(as_address(next + global.size() - 1));
}

bool Definedness::is_written(Extent global, Extent allocation) {
  prefetch_after(global, allocation);
  return seems_written(global, true);
}

void Definedness::remember_defined(Extent local) {
  define(local);
  tile_at(local) = local;
}

void Definedness::follow(const Instruction& instruction, std::span<const Touch> touches,
                         const OperandRules& rules) {
  if (std::ranges::all_of(touches, [](const Touch& touch) { return touch.effect == Effect::Read; })) return;
  bool is_clean = true;
  for (const Touch& touch : touches) {
    if (!touch.operand->is_read()) continue;
    if (touch.is_global) prefetch_after(touch.hull, touch.allocation);
    is_clean = is_clean && is_surely_defined(touch);
  }
  const auto origin = is_clean ? std::nullopt : find_undefined_lanes(instruction, touches);
  for (const Touch& touch : touches) {
    if (touch.effect == Effect::Read || touch.operand->access == Access::Scratch) continue;
    if (!touch.is_global) define(touch);
    if (!origin) [[likely]]
      continue;
    const auto [first, only_pads] = spread_to(touch, std::max<uint64_t>(instruction.lanes, 1), *origin);
    if (!touch.is_global || !first.begin) continue;

    report_use(instruction.call, only_pads ? Severity::Warning : Severity::Error,
               "writes undefined bytes to " + describe_bytes(touch, first), *origin, rules);
  }
}

void Definedness::check_scalar_read(const Call& call, const Touch& touch, const OperandRules& rules) const {
  if (is_surely_defined(touch) || (touch.is_global && touch.hull.size() == 1)) return;
  const Extent gap{touch.is_global ? touch.hull.begin : defined_.first_absent(touch.hull), touch.hull.end};
  report_use(call, Severity::Error, "reads undefined bytes at " + describe_bytes(touch, touch.hull),
             origin_of(call, touch, gap), rules);
}

}  // namespace belay
