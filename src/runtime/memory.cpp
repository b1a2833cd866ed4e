#include "runtime/memory.h"

#include <algorithm>
#include <atomic>
#include <span>

#include "belay/support/arithmetic.h"
#include "device/global_poison.h"
#include "runtime/platform.h"
#include "runtime/process.h"
#include "runtime/status.h"
#include "support/settings.h"

namespace belay {
namespace {

// Of a larger allocation only the two ends are poisoned, so that it stays lazily backed.
constexpr uint64_t kMostPoisonBytes = 8 << 20;

struct Counters {
  std::atomic<uint64_t> bytes;
  std::atomic<uint64_t> peak_bytes;
};
constinit Counters counters[kMostDevices];

uint64_t padded(uint64_t bytes, Padding padding, const Chip& chip) {
  if (padding == Padding::Pool) return round_up(bytes + kBlockBytes, 512);
  const bool extra_block = padding == Padding::Standard && chip.arch == Arch::Dav2201;
  return round_up(bytes, kBlockBytes) + (extra_block ? kBlockBytes : 0);
}

void poison(std::byte* data, uint64_t bytes) {
  const std::span words(reinterpret_cast<uint64_t*>(data), bytes / sizeof kGlobalPoison);
  const uint64_t at_each_end =
      (bytes <= kMostPoisonBytes ? ceil_div(words.size(), 2) : kMostPoisonBytes / 8 / sizeof kGlobalPoison);
  std::ranges::fill(words.first(at_each_end), kGlobalPoison);
  std::ranges::fill(words.last(at_each_end), kGlobalPoison);
}

std::byte* allocate(uint64_t bytes, uint64_t readable_bytes, int device) {
  claim_process();
  try {
    return allocate_global(bytes, readable_bytes, device);
  } catch (const Error& error) {
    throw StatusError(Status::OutOfMemory, "out of memory: {}", error.what());
  }
}

Allocation release(const void* address, bool pinned, Reuse reuse) {
  claim_process();
  const auto allocation = find_allocation(non_null(address, "the pointer"));
  if (allocation && !allocation->freed && (allocation->device == kHostDevice) != pinned) {
    throw Error("{} is {} memory", address, pinned ? "device" : "host");
  }
  return free_global(address, settings().check ? reuse : Reuse::AtOnce);
}

}  // namespace

std::byte* allocate_device(int device, uint64_t bytes, Padding padding, Contents contents) {
  const Chip& chip = current_chip();
  Counters& use = counters[device];
  const uint64_t total = global_memory_bytes(chip);
  if (bytes > total || use.bytes + bytes > total) {
    throw StatusError(Status::OutOfMemory,
                      "out of memory: {} bytes were asked of device {} ({}), which has {} GiB "
                      "with {} bytes in use",
                      bytes, device, chip.name, total >> 30, use.bytes.load());
  }
  const uint64_t readable_bytes = padded(bytes, padding, chip);
  std::byte* data = allocate(bytes, readable_bytes, device);
  const uint64_t now = use.bytes += bytes;
  for (uint64_t peak = use.peak_bytes; peak < now && !use.peak_bytes.compare_exchange_weak(peak, now);) {
  }
  if (contents == Contents::Poison && settings().check) poison(data, readable_bytes);
  return data;
}

void free_device(const void* address, Reuse reuse) {
  const Allocation allocation = release(address, false, reuse);
  counters[allocation.device].bytes -= allocation.extent.size();
}

std::byte* allocate_pinned(uint64_t bytes) { return allocate(bytes, bytes, kHostDevice); }

void free_pinned(const void* address) { release(address, true, Reuse::Late); }

MemoryUse memory_use(int device) {
  return {counters[device].bytes, counters[device].peak_bytes, global_memory_bytes(current_chip())};
}

void reset_peak_memory_use(int device) { counters[device].peak_bytes = counters[device].bytes.load(); }

void check_range(const char* name, const void* address, uint64_t bytes) {
  const auto allocation = find_allocation(non_null(address, name));
  if (!allocation) return;
  if (allocation->freed) throw Error("{} ({}) points into memory that was freed", name, address);
  const uint64_t offset = static_cast<const std::byte*>(address) - allocation->extent.begin;
  if (offset > allocation->readable_bytes || bytes > allocation->readable_bytes - offset) {
    throw Error("{} bytes at {} run past the end of its allocation: it is {} bytes into one of {}", bytes,
                name, offset, allocation->extent.size());
  }
}

}  // namespace belay
