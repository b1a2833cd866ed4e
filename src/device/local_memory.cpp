#include "device/local_memory.h"

#include <sys/mman.h>

#include <cerrno>
#include <cstring>

#include "belay/support/arithmetic.h"
#include "support/error.h"

namespace belay {
namespace {

constexpr uint64_t kAlignment = uint64_t{1} << 32;
constexpr uint64_t kMappedBytes = kLocalSpaceCount * kLocalWindowBytes;

}  // namespace

LocalMemories::LocalMemories() {
  // Reserve enough addresses to hold an aligned mapping, and give the rest back.
  constexpr uint64_t kReserved = kAlignment + kMappedBytes;
  void* reservation = mmap(nullptr, kReserved, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (reservation == MAP_FAILED) throw Error("cannot map a core's local memory: {}", std::strerror(errno));
  auto* start = static_cast<std::byte*>(reservation);
  const auto address = reinterpret_cast<uint64_t>(start);
  const uint64_t before = round_up(address, kAlignment) - address;
  base_ = start + before;
  munmap(start, before);
  munmap(base_ + kMappedBytes, kAlignment - before);
  mprotect(base_, kMappedBytes, PROT_READ | PROT_WRITE);
}

LocalMemories::~LocalMemories() { munmap(base_, kMappedBytes); }

void LocalMemories::refresh(const Chip& chip, CoreKind kind) {
  for (int index = 0; index < kLocalSpaceCount; ++index) {
    const auto space = static_cast<Space>(index);
    const bool has_space = (space == Space::UB) == (kind == CoreKind::Vector);
    if (has_space && poisoned_bytes_[index] < chip.bytes_in(space)) {
      poisoned_bytes_[index] = chip.bytes_in(space);
      note_write({base_of(space), base_of(space) + chip.bytes_in(space)});
    }
    Dirty& dirty = dirty_[index];
    if (dirty.begin < dirty.end) std::fill(base_of(space) + dirty.begin, base_of(space) + dirty.end, kPoison);
    dirty = {};
  }
}

}  // namespace belay
