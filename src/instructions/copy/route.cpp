#include "instructions/copy/route.h"

#include "belay/device/this_core.h"
#include "instructions/copy/atomic.h"

namespace belay {
namespace {

struct Route {
  Space from, to;
  Pipe pipe;
  CoreKind core;
};

constexpr Route kRoutes[] = {
    {Space::Global, Space::UB, Pipe::MTE2, CoreKind::Vector},
    {Space::UB, Space::Global, Pipe::MTE3, CoreKind::Vector},
    {Space::UB, Space::UB, Pipe::V, CoreKind::Vector},
    {Space::UB, Space::L1, Pipe::MTE3, CoreKind::Vector},
    {Space::Global, Space::L1, Pipe::MTE2, CoreKind::Cube},
    {Space::L1, Space::Global, Pipe::MTE3, CoreKind::Cube},
    {Space::L1, Space::UB, Pipe::MTE1, CoreKind::Cube},
};

struct CubeStandIn {
  bool is_on = false;
};

}  // namespace

std::optional<Pipe> pipe_between(const Call& call, const Region& dst, const Region& src) {
  for (const Route& route : kRoutes) {
    if (route.from != src.space || route.to != dst.space) continue;
    // A vector core may have its cube core load L1 for it.
    const bool is_ours =
        route.core == call.core->id().kind || (route.from == Space::Global && route.to == Space::L1);
    return is_ours ? std::optional(route.pipe) : std::nullopt;
  }
  require(call, false, "cannot copy from {} to {}", name_of(src.space), name_of(dst.space));
  return std::nullopt;
}

Region region_in(const Core& other, const Region& region) {
  std::byte* const base = other.memory(region.space).begin;
  const int64_t shift = base + local_offset(region.data) % kLocalWindowBytes - region.data;
  return {region.data + shift,
          {region.bounds.begin + shift, region.bounds.end + shift},
          region.buffer,
          region.space};
}

Region landing_of(const Call& call, const Region& dst, const Region& src) {
  const bool to_cube = src.space == Space::UB && dst.space == Space::L1;
  const bool to_vector = src.space == Space::L1 && dst.space == Space::UB;
  if (!to_cube && !to_vector) [[likely]]
    return dst;
  const Core* owner = call.core->sibling(to_cube ? CoreKind::Cube : CoreKind::Vector);
  const bool is_shared = call.core->chip().arch == Arch::Dav3510 && !call.core->state<CubeStandIn>().is_on;
  return owner && is_shared ? region_in(*owner, dst) : dst;
}

void stand_in_for_cube(Core& core) { core.state<CubeStandIn>().is_on = true; }

void issue_transfer(const Call& call, Pipe pipe, const Operand& destination, const Operand& source) {
  const AtomicMode mode = destination.region.space == Space::Global ? atomic_mode(*call.core) : AtomicMode{};
  if (!mode.is_on()) return issue_copy(call, pipe, destination, source);

  Operand target = destination;
  target.access = Access::Atomic;
  issue(call, pipe, source.footprint.length, {target, source}, [mode](Operands operands) {
    const std::byte* values = operands[1].data();
    std::unique_ptr<std::byte[]> packed;
    if (!operands[1].footprint.is_dense()) {
      packed = std::make_unique_for_overwrite<std::byte[]>(operands[1].footprint.length);
      pack(operands[1], packed.get());
      values = packed.get();
    }
    operands[0].footprint.for_each_range([&](int64_t offset, uint64_t bytes, uint64_t position) {
      mode.store(operands[0].data() + offset, values + position, bytes);
    });
  });
}

}  // namespace belay
