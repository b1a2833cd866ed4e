#include "belay/instructions/reg/memory.h"

#include <bit>
#include <cstring>

#include "device/fault.h"
#include "instructions/reg/access_log.h"
#include "instructions/reg/rounds.h"

namespace belay::reg {
namespace {

constexpr uint32_t kLargestAccess = 2 * kRegisterBytes;
// The card's UB goes on for this much more than kernels are given, so that reading there is harmless.
constexpr uint32_t kReservedBytes = 8 << 10;

// A core's register accesses. They form stretches, each of which lasts until the core's next event.
class Accesses : public VectorUnit {
 public:
  Accesses() : core_(*current_core()), ub_(core_.memory(Space::UB)) { control = &control_register("Reg"); }

  static Accesses& of(VectorUnit& unit) {
    auto& accesses = static_cast<Accesses&>(unit);
    if (!accesses.in_stretch_) [[unlikely]]
      accesses.begin_stretch();
    return accesses;
  }

  // Programs also cast the card's small addresses to pointers.
  int64_t offset_of(uintptr_t at) {
    if (at >> 32) return static_cast<int64_t>(at - reinterpret_cast<uintptr_t>(ub_.begin));
    if (!uses_offsets_) [[unlikely]]
      expect_writes_anywhere();
    return static_cast<int64_t>(at);
  }

  void* load(const Call& call, int64_t offset, uint32_t bytes) {
    if (!is_inside(offset, bytes)) [[unlikely]]
      return load_at_edge(call, offset, bytes);
    std::byte* const from = reach(offset, bytes, Access::Read);
    if (is_observed_) log_.at(call.api, call.site, Access::Read).note_load(offset, bytes);
    return from;
  }

  // Where to store, or null.
  std::byte* place(const Call& call, int64_t offset, uint32_t bytes) {
    if (!is_inside(offset, bytes)) [[unlikely]]
      return report_outside(call, "writes", offset, bytes), nullptr;
    std::byte* const to = reach(offset, bytes, Access::Write);
    if (is_observed_) log_.at(call.api, call.site, Access::Write).note_store(offset, bytes);
    return to;
  }

  // Null if there is anything to report.
  std::byte* locate_rounds(const Call& call, int64_t first, Transfer transfer, int64_t step, uint64_t count) {
    if (count > UINT32_MAX || step != static_cast<int32_t>(step) ||
        ((first | step) & (transfer.alignment - 1)) != 0 || !is_inside(first, transfer.bytes))
      return nullptr;
    const int64_t last = first + step * static_cast<int64_t>(count - 1), lowest = std::min(first, last);
    if (!is_inside(last, transfer.bytes)) return nullptr;
    const Window window = window_for(lowest, std::abs(last - first) + transfer.bytes, transfer.access);
    if (is_observed_)
      log_.at(call.api, call.site, transfer.access).note_rounds(first, transfer.bytes, step, count);
    return ub_.begin + first + window.shift;
  }

  bool store(const Call& call, int64_t offset, const std::byte* from, uint32_t bytes) {
    std::byte* const to = place(call, offset, bytes);
    return to && std::memcpy(to, from, bytes);
  }

  // Stores the `count` lanes from `first` on that are active, as if lane `first` went to `offset`.
  void store_active(const Call& call, int64_t offset, const std::byte* lanes, uint32_t lane_bytes,
                    const LaneMask& on, uint32_t first, uint32_t count) {
    for (uint32_t done = 0; done < count; done += 64) {
      uint64_t word = on.words[(first + done) / 64] >> first % 64;
      if (count < 64) word &= (uint64_t{1} << count) - 1;
      // Adding the lowest bit clears the run that it starts.
      for (; word != 0; word &= word + (word & -word)) {
        const int begin = std::countr_zero(word), length = std::countr_one(word >> begin);
        const uint32_t place = (done + begin) * lane_bytes;
        if (!store(call, offset + place, lanes + first * lane_bytes + place, length * lane_bytes)) return;
      }
    }
  }

  template <uint32_t bytes>
  void gather(const Call& call, std::byte* out, const ScatteredLanes& lanes) {
    const int64_t base = offset_of(lanes.base);
    stage_tiles();
    SiteAccesses* seen =
        is_observed_ && is_inside(base, 1) ? &log_.at(call.api, call.site, Access::Read) : nullptr;
    for_each_lane(lanes, [&, ub = ub_.begin, last = ub_.size() - bytes](uint32_t lane, int64_t from_base) {
      const uint64_t offset = base + from_base;
      if (offset > last) [[unlikely]]
        return offset <= last + kReservedBytes || report_outside(call, "reads", offset, bytes);
      if (seen) seen->note_gathered(base, offset);
      std::memcpy(out + lane * bytes, ub + offset, bytes);
      return true;
    });
  }

  template <uint32_t bytes>
  void scatter(const Call& call, const std::byte* in, const ScatteredLanes& lanes) {
    const int64_t base = offset_of(lanes.base);
    for_each_lane(lanes, [&](uint32_t lane, int64_t from_base) __attribute__((flatten)) {
      return store(call, base + from_base, in + lane * bytes, bytes);
    });
  }

  bool is_aligned(const Call& call, int64_t offset, uint32_t alignment) const {
    if ((offset & (alignment - 1)) == 0) [[likely]]
      return true;
    report_misaligned(call, offset, alignment);
    return false;
  }

  Call call(const char* api, const void* site) const { return {api, site, &core_}; }

  [[gnu::cold, gnu::noinline]] std::byte* poisoned_stand_in() {
    stand_in_.fill(kPoison);
    return stand_in_.data();
  }

 private:
  [[gnu::noinline]] void begin_stretch() {
    core_.finish(Pipe::V);
    core_.deferred_copies().start(Pipe::V);
    core_.before_next_event([](Core& core) { core.state<Accesses>().end_stretch(); });
    in_stretch_ = true;
  }

  void end_stretch() {
    in_stretch_ = false;
    windows_.close_all();
    log_.flush();
  }

  // Carrying out copies ends the stretch.
  void stage_tiles() {
    core_.deferred_copies().flush();
    if (!in_stretch_) begin_stretch();
  }

  // For bytes inside UB.
  std::byte* reach(int64_t offset, uint32_t bytes, Access access) {
    const auto address = reinterpret_cast<intptr_t>(ub_.begin + offset);
    const Window* window = &windows_.near(address);
    if (!window->admits(address, bytes, access)) window = &windows_.open(window_for(offset, bytes, access));
    return ub_.begin + offset + window->shift;
  }

  [[gnu::noinline]] Window window_for(int64_t offset, uint32_t bytes, Access access) {
    const auto [local, source] = core_.deferred_copies().whereabouts(ub_.begin + offset, ub_);
    const auto begin = reinterpret_cast<intptr_t>(local.begin), end = reinterpret_cast<intptr_t>(local.end);
    const Window window{begin, end, source == local.begin ? end : 0, source - local.begin};
    if (window.admits(reinterpret_cast<intptr_t>(ub_.begin + offset), bytes, access)) return window;
    stage_tiles();
    return window_for(offset, bytes, access);
  }

  // Such writes lie outside any tensor whose address was taken, so the core would not know to clean up.
  [[gnu::noinline]] void expect_writes_anywhere() {
    uses_offsets_ = true;
    core_.note_local_write(ub_);
  }

  bool is_inside(int64_t offset, uint32_t bytes) const {
    return static_cast<uint64_t>(offset) <= ub_.size() - bytes;
  }

  // Stops when `visit` returns false.
  template <class Visit>
  static void for_each_lane(const ScatteredLanes& lanes, const Visit& visit) {
    const auto* offsets = static_cast<const int32_t*>(lanes.offsets);
    for (uint32_t first = 0; first < lanes.count; first += 64) {
      for (uint64_t word = lanes.on.words[first / 64]; word != 0; word &= word - 1) {
        const uint32_t lane = first + std::countr_zero(word);
        if (!visit(lane, offsets[lane])) return;
      }
    }
  }

  [[gnu::cold, gnu::noinline]] void* load_at_edge(const Call& call, int64_t offset, uint32_t bytes) {
    std::byte* copy = poisoned_stand_in();
    if (is_inside(offset, 1)) {
      const uint32_t inside = ub_.size() - offset;
      std::memcpy(copy, load(call, offset, inside), inside);
    } else if (static_cast<uint64_t>(offset) + bytes - ub_.size() > kReservedBytes) {
      report_outside(call, "reads", offset, bytes);
    }
    return copy;
  }

  [[gnu::cold, gnu::noinline]] bool report_outside(const Call& call, const char* verb, int64_t offset,
                                                   uint32_t bytes) const {
    const Call user = call_at(call.api, call.site);
    if (offset != static_cast<int32_t>(offset)) {
      report(user, Rule::OutOfBounds, Severity::Error, "{} through a pointer that is not into UB", verb);
    } else {
      report(user, Rule::OutOfBounds, Severity::Error, "{} UB[{}, {}), and UB has {} bytes", verb, offset,
             offset + bytes, ub_.size());
    }
    return false;
  }

  [[gnu::cold, gnu::noinline]] static void report_misaligned(const Call& call, int64_t offset,
                                                             uint32_t alignment) {
    report(call_at(call.api, call.site), Rule::Misaligned, Severity::Error,
           "UB address {} is not a multiple of {}; LoadUnAlign and StoreUnAlign take any address", offset,
           alignment);
  }

  Core& core_;
  const Extent ub_;
  const bool is_observed_ = core_.is_observed();
  Windows private_windows_;  // Inlined code must not find any open while its accesses are to be seen.
  Windows& windows_ = is_observed_ ? private_windows_ : windows;
  bool in_stretch_ = false;
  bool uses_offsets_ = false;
  AccessLog log_;
  std::array<std::byte, kLargestAccess> stand_in_;
};

bool is_empty(const LaneMask& on) { return (on.words[0] | on.words[1] | on.words[2] | on.words[3]) == 0; }

// Calls `use` with the size as a constant.
template <class Use>
void with_lane_bytes(uint32_t bytes, const Use& use) {
  switch (bytes) {
    case 1:
      return use.template operator()<1>();
    case 2:
      return use.template operator()<2>();
    case 4:
      return use.template operator()<4>();
    case 8:
      return use.template operator()<8>();
    default:
      return use.template operator()<kBlockBytes>();
  }
}

}  // namespace

VectorUnit& vector_unit() { return Call("Reg").core->state<Accesses>(); }

[[gnu::flatten]] void* locate_in_library(const char* api, const void* site, VectorUnit& unit,
                                         const volatile void* pointer, Transfer transfer) {
  Accesses& accesses = Accesses::of(unit);
  const Call call = accesses.call(api, site ? site : __builtin_return_address(0));
  const int64_t offset = accesses.offset_of(reinterpret_cast<uintptr_t>(pointer));
  if (!accesses.is_aligned(call, offset, transfer.alignment)) return accesses.poisoned_stand_in();
  if (transfer.access == Access::Read) return accesses.load(call, offset, transfer.bytes);
  std::byte* const place = accesses.place(call, offset, transfer.bytes);
  return place ? place : accesses.poisoned_stand_in();
}

[[gnu::flatten]] Rounds belay_locate_rounds(const char* api, const volatile void* pointer, Transfer transfer,
                                            int64_t step, uint64_t count) {
  Accesses& accesses = Accesses::of(vector_unit());
  const Call call = accesses.call(api, __builtin_return_address(0));
  const int64_t offset = accesses.offset_of(reinterpret_cast<uintptr_t>(pointer));
  return {accesses.locate_rounds(call, offset, transfer, step, count), call.site};
}

void store_lanes(const char* api, VectorUnit& unit, intptr_t address, uint32_t bytes, uint32_t alignment,
                 const void* lanes, uint32_t lane_bytes, const LaneMask* on) {
  if (on ? is_empty(*on) : bytes == 0) return;
  Accesses& accesses = Accesses::of(unit);
  const Call call = accesses.call(api, __builtin_return_address(0));
  const int64_t offset = accesses.offset_of(address);
  const auto* from = static_cast<const std::byte*>(lanes);
  if (!accesses.is_aligned(call, offset, alignment)) return;
  if (on) {
    accesses.store_active(call, offset, from, lane_bytes, *on, 0, bytes >> std::countr_zero(lane_bytes));
  } else {
    accesses.store(call, offset, from, bytes);
  }
}

void store_blocks(const Call& call, VectorUnit& unit, intptr_t address, int32_t stride, const void* lanes,
                  uint32_t lane_bytes, const LaneMask& on) {
  Accesses& accesses = Accesses::of(unit);
  const int64_t offset = accesses.offset_of(address);
  if (is_empty(on) || !accesses.is_aligned(call, offset, kBlockBytes)) return;
  const uint32_t count = kBlockBytes / lane_bytes;
  for (int64_t block = 0; block < kBlocksPerRepeat; ++block) {
    accesses.store_active(call, offset + block * stride * kBlockBytes, static_cast<const std::byte*>(lanes),
                          lane_bytes, on, block * count, count);
  }
}

void gather_lanes(const Call& call, VectorUnit& unit, void* out, const ScatteredLanes& lanes) {
  Accesses& accesses = Accesses::of(unit);
  if (!accesses.is_aligned(call, accesses.offset_of(lanes.base), lanes.lane_bytes)) return;
  with_lane_bytes(lanes.lane_bytes,
                  [&]<uint32_t bytes> { accesses.gather<bytes>(call, static_cast<std::byte*>(out), lanes); });
}

void scatter_lanes(const Call& call, VectorUnit& unit, const void* in, const ScatteredLanes& lanes) {
  Accesses& accesses = Accesses::of(unit);
  if (!accesses.is_aligned(call, accesses.offset_of(lanes.base), lanes.lane_bytes)) return;
  with_lane_bytes(lanes.lane_bytes, [&]<uint32_t bytes> {
    accesses.scatter<bytes>(call, static_cast<const std::byte*>(in), lanes);
  });
}

// A warning, because the bytes may be ones that nobody needs.
void report_unflushed_store(const Call& call) {
  report(call, Rule::PartialBlock, Severity::Warning,
         "no StoreUnAlignPost follows it, so the card would not write the last bytes");
}

}  // namespace belay::reg
