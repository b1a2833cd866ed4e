#include "belay/device/local_allocation.h"

#include <algorithm>
#include <boost/container/small_vector.hpp>

#include "belay/support/arithmetic.h"
#include "device/core.h"

namespace belay {
namespace {

struct Reservation {
  const void* site;
  const char* kind;
  const void* static_key;
  Space space;
  Slice slice;
};

// Buffers grow up from the start of each memory and static arrays down from its end: the card's compiler
// places the arrays first, but here they are met only as the kernel runs.
struct Reservations {
  Reservations() {}
  boost::container::small_vector<Reservation, 16> all;
  uint32_t low[kLocalSpaceCount] = {};
  uint32_t high[kLocalSpaceCount] = {};
};

[[noreturn]] void fail_to_fit(const Call& call, Space space, uint64_t bytes, const char* kind) {
  Fault fault{Rule::Capacity, Severity::Error, call.site};
  uint64_t total = bytes;
  for (const Reservation& earlier : call.core->state<Reservations>().all) {
    if (earlier.space != space) continue;
    total += earlier.slice.bytes;
    fault.notes.push_back({earlier.site, fmt::format("{} of {} bytes", earlier.kind, earlier.slice.bytes)});
  }
  const Chip& chip = call.core->chip();
  fault.message = fmt::format("{}: a {} of {} bytes brings {} to {} bytes, and {} has {}", call.api, kind,
                              bytes, name_of(space), total, chip.name, chip.bytes_in(space));
  abort_launch(*call.core, std::move(fault));
}

Region announce_reservation(const Call& call, Space space, Slice slice, const char* kind) {
  std::byte* begin = call.core->memory(space).begin + slice.offset;
  const Region region{begin, {begin, begin + slice.bytes}, nullptr, space};
  call.core->notify(&CoreObserver::on_reserve, call, region, kind);
  return region;
}

}  // namespace

Slice dynamic_local(const Call& call, Space space) {
  return {0,
          call.core->chip().bytes_in(space) - call.core->state<Reservations>().high[static_cast<int>(space)]};
}

Slice unreserved_local(const Call& call, Space space) {
  const uint32_t low = call.core->state<Reservations>().low[static_cast<int>(space)];
  return {low, dynamic_local(call, space).bytes - low};
}

Slice reserve_local(const Call& call, Space space, Pool* pool, uint64_t bytes, const char* kind) {
  bytes = round_up(bytes, kBlockBytes);
  Slice slice{0, static_cast<uint32_t>(bytes)};
  if (pool != nullptr) {
    if (pool->used + bytes > pool->whole.bytes) {
      abort_launch(call, Rule::Capacity,
                   "a {} of {} bytes does not fit the {} bytes of {} that it draws on, with {} in use", kind,
                   bytes, pool->whole.bytes, name_of(space), pool->used);
    }
    slice.offset = pool->whole.offset + pool->used;
    pool->used += bytes;
  } else {
    const Slice available = unreserved_local(call, space);
    if (bytes > available.bytes) fail_to_fit(call, space, bytes, kind);
    slice.offset = available.offset;
    Reservations& reservations = call.core->state<Reservations>();
    reservations.low[static_cast<int>(space)] += bytes;
    reservations.all.push_back({call.site, kind, nullptr, space, slice});
  }
  announce_reservation(call, space, slice, kind);
  return slice;
}

void release_local(const Call& call) {
  Reservations& reservations = call.core->state<Reservations>();
  boost::container::erase_if(reservations.all,
                             [](const Reservation& entry) { return entry.static_key == nullptr; });
  std::ranges::fill(reservations.low, 0);
}

std::byte* reserve_static(const Call& call, Space space, const void* key, uint64_t bytes) {
  Reservations& reservations = call.core->state<Reservations>();
  const auto known = std::ranges::find(reservations.all, key, &Reservation::static_key);
  if (known != reservations.all.end()) return call.core->memory(space).begin + known->slice.offset;

  constexpr const char* kKind = "static array";
  bytes = round_up(bytes, kBlockBytes);
  const Slice available = unreserved_local(call, space);
  if (bytes > available.bytes) fail_to_fit(call, space, bytes, kKind);
  const Slice slice{static_cast<uint32_t>(available.offset + available.bytes - bytes),
                    static_cast<uint32_t>(bytes)};
  reservations.high[static_cast<int>(space)] += bytes;
  reservations.all.push_back({call.site, kKind, key, space, slice});
  const Region region = announce_reservation(call, space, slice, kKind);
  return space == Space::UB ? hand_out(call, region) : region.data;
}

std::byte* dynamic_ub(const Call& call) {
  std::byte* begin = call.core->memory(Space::UB).begin;
  return hand_out(call, {begin, {begin, begin + dynamic_local(call, Space::UB).bytes}, nullptr, Space::UB});
}

}  // namespace belay
