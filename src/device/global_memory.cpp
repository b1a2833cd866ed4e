// Memory is mapped in segments that are never unmapped, each cut into blocks of one size. So a table indexed
// by address bits finds a block, and no look-up ever races with the removal of what it reads.

#include "device/global_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <bit>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "belay/support/arithmetic.h"
#include "support/error.h"

namespace belay {
namespace {

constexpr uint64_t MiB = 1 << 20;
constexpr uint64_t kAlignment = 512;
constexpr uint64_t kGapBytes = 64;  // So that the end of one allocation is never the start of the next.
constexpr uint64_t kLargestBytes = uint64_t{1} << 40;
constexpr uint64_t kLargeBlockBytes = MiB / 2;  // From here on a block has a segment to itself.
constexpr uint64_t kHeldBackBytes = 32 * MiB;
constexpr uint64_t kSpareBytes = 48 * MiB;

constexpr int kAddressBits = 48;
constexpr int kChunkBits = 21;  // A huge page.
constexpr int kLeafBits = 14;
constexpr uint64_t kChunkBytes = uint64_t{1} << kChunkBits;
constexpr uint64_t kLeafEntries = uint64_t{1} << kLeafBits;

struct Segment;

struct Block {
  const Segment* segment = nullptr;
  std::byte* data = nullptr;
  std::atomic<uint64_t> serial = 0;  // Zero until first used.
  std::atomic<uint64_t> bytes = 0;
  std::atomic<uint64_t> readable_bytes = 0;
  std::atomic<int> device = 0;
  std::atomic<bool> freed = true;
  bool resident = false;  // Large, and used since its pages were last given back.

  Allocation describe() const { return {{data, data + bytes}, readable_bytes, serial, freed, device}; }
};

struct Segment {
  SharedPart part;  // With a negative descriptor if private.
  uint64_t block_bytes;
  std::vector<Block> blocks;

  bool is_shared() const { return part.descriptor >= 0; }
};

using Leaf = std::atomic<Segment*>[kLeafEntries];
constinit std::atomic<std::atomic<Segment*>*> leaves[uint64_t{1} << (kAddressBits - kChunkBits - kLeafBits)];

Block* block_at(const void* address) {
  const uint64_t chunk = reinterpret_cast<uintptr_t>(address) >> kChunkBits;
  if (chunk / kLeafEntries >= std::size(leaves)) return nullptr;
  const auto* leaf = leaves[chunk / kLeafEntries].load();
  Segment* segment = leaf != nullptr ? leaf[chunk % kLeafEntries].load() : nullptr;
  if (segment == nullptr) return nullptr;
  const auto offset = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(address) % kChunkBytes);
  const size_t index = segment->blocks.size() == 1 ? 0 : offset / static_cast<uint32_t>(segment->block_bytes);
  if (index >= segment->blocks.size() || segment->blocks[index].serial == 0) return nullptr;
  return &segment->blocks[index];
}

void enter_in_table(Segment* segment) {
  for (std::byte* at = segment->part.extent.begin; at < segment->part.extent.end; at += kChunkBytes) {
    const uint64_t chunk = reinterpret_cast<uintptr_t>(at) >> kChunkBits;
    auto& leaf = leaves[chunk / kLeafEntries];
    if (leaf == nullptr) leaf = new Leaf{};
    leaf.load()[chunk % kLeafEntries] = segment;
  }
}

// Eight sizes for each doubling.
uint64_t block_size_for(uint64_t bytes) {
  return round_up(bytes + kGapBytes, std::max(kAlignment, std::bit_floor(bytes) / 8));
}

[[noreturn]] void throw_refused(uint64_t bytes) {
  throw Error("the host cannot map {} bytes: {}", bytes, std::strerror(errno));
}

std::byte* map_whole_chunks(uint64_t bytes) {
  void* mapped = mmap(nullptr, bytes + kChunkBytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapped == MAP_FAILED) throw_refused(bytes);
  return reinterpret_cast<std::byte*>(round_up(reinterpret_cast<uintptr_t>(mapped), kChunkBytes));
}

class Heap {
 public:
  std::byte* allocate(uint64_t bytes, uint64_t readable_bytes, int device) {
    const uint64_t block_bytes = block_size_for(readable_bytes);
    const std::lock_guard lock(mutex_);
    std::vector<Block*>& available = available_[block_bytes];
    if (available.empty()) add_segment(block_bytes, available);
    Block& block = *available.back();
    available.pop_back();
    if (block_bytes >= kLargeBlockBytes) note_large_use(block);
    // Look-ups need no order from these: whoever may use the address learns it after the return.
    block.bytes.store(bytes, std::memory_order_relaxed);
    block.readable_bytes.store(readable_bytes, std::memory_order_relaxed);
    block.device.store(device, std::memory_order_relaxed);
    block.freed.store(false, std::memory_order_relaxed);
    block.serial.store(++last_serial_, std::memory_order_relaxed);
    return block.data;
  }

  Allocation free(const void* address, Reuse reuse) {
    const std::lock_guard lock(mutex_);
    Block* block = block_at(address);
    if (block == nullptr) throw Error("{} was not allocated by the runtime", address);
    if (block->data != address) {
      throw Error("{} is {} bytes past the start of its allocation", address,
                  static_cast<const std::byte*>(address) - block->data);
    }
    if (block->freed) throw Error("{} was already freed", address);
    block->freed.store(true, std::memory_order_relaxed);
    if (block->resident) live_bytes_ -= block->segment->block_bytes;
    if (reuse == Reuse::Late) {
      hold_back(*block);
    } else {
      make_available(*block);
    }
    return block->describe();
  }

  void trim() {
    const std::lock_guard lock(mutex_);
    release_pages_down_to(0);
  }

  void share() {
    const std::lock_guard lock(mutex_);
    if (file_ >= 0) return;
    file_ = memfd_create("belay-global-memory", MFD_CLOEXEC);
    if (file_ < 0) throw Error("cannot create shared memory: {}", std::strerror(errno));
    release_pages_down_to(0);
    available_.clear();
  }

 private:
  void add_segment(uint64_t block_bytes, std::vector<Block*>& available) {
    const bool large = block_bytes >= kLargeBlockBytes;
    const uint64_t bytes = round_up(block_bytes, kChunkBytes);
    std::byte* data = map_whole_chunks(bytes);
    const SharedPart part{file_, file_bytes_, {data, data + bytes}};
    if (file_ >= 0) back_with_file(part);
    // A huge page for the part-used tail would cost more to clear than it saves.
    if (large) madvise(data, block_bytes / kChunkBytes * kChunkBytes, MADV_HUGEPAGE);

    auto* segment = new Segment{part, block_bytes, std::vector<Block>(large ? 1 : bytes / block_bytes)};
    for (size_t i = segment->blocks.size(); i-- > 0;) {
      segment->blocks[i].segment = segment;
      segment->blocks[i].data = data + i * block_bytes;
      available.push_back(&segment->blocks[i]);
    }
    enter_in_table(segment);
  }

  void back_with_file(const SharedPart& part) {
    const uint64_t bytes = part.extent.size();
    file_bytes_ += bytes;
    if (ftruncate(file_, static_cast<off_t>(file_bytes_)) != 0 ||
        mmap(part.extent.begin, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file_,
             static_cast<off_t>(part.file_offset)) == MAP_FAILED) {
      throw_refused(bytes);
    }
  }

  // Freed blocks keep their pages only while that adds little to the most that was ever in use.
  void note_large_use(Block& block) {
    live_bytes_ += block.segment->block_bytes;
    peak_live_bytes_ = std::max(peak_live_bytes_, live_bytes_);
    if (block.resident) return;
    block.resident = true;
    resident_bytes_ += block.segment->block_bytes;
    release_pages_down_to(peak_live_bytes_ + peak_live_bytes_ / 8 + kSpareBytes);
  }

  void release_pages_down_to(uint64_t limit) {
    for (auto& [block_bytes, blocks] : available_) {
      if (block_bytes < kLargeBlockBytes) continue;
      for (Block* block : blocks) {
        if (resident_bytes_ <= limit) return;
        release_pages(*block);
      }
    }
  }

  void release_pages(Block& block) {
    if (!std::exchange(block.resident, false)) return;
    const Segment& segment = *block.segment;
    resident_bytes_ -= segment.block_bytes;
    madvise(block.data, segment.part.extent.size(), segment.is_shared() ? MADV_REMOVE : MADV_DONTNEED);
  }

  void hold_back(Block& block) {
    held_back_.push_back(&block);
    held_back_bytes_ += block.segment->block_bytes;
    while (held_back_bytes_ > kHeldBackBytes) {
      held_back_bytes_ -= held_back_.front()->segment->block_bytes;
      make_available(*held_back_.front());
      held_back_.pop_front();
    }
  }

  void make_available(Block& block) {
    if (file_ >= 0 && !block.segment->is_shared()) {
      release_pages(block);
    } else {
      available_[block.segment->block_bytes].push_back(&block);
    }
  }

  std::mutex mutex_;
  std::map<uint64_t, std::vector<Block*>> available_;  // By size, the latest freed last.
  std::deque<Block*> held_back_;
  uint64_t held_back_bytes_ = 0;
  uint64_t last_serial_ = 0;
  // Of large blocks.
  uint64_t live_bytes_ = 0;
  uint64_t peak_live_bytes_ = 0;
  uint64_t resident_bytes_ = 0;
  int file_ = -1;
  uint64_t file_bytes_ = 0;
};

Heap& heap() {
  static auto* const instance = new Heap;
  return *instance;
}

}  // namespace

std::optional<Allocation> find_allocation(const void* address) {
  const Block* block = block_at(address);
  if (block == nullptr) return std::nullopt;
  return block->describe();
}

std::byte* allocate_global(uint64_t bytes, uint64_t readable_bytes, int device) {
  readable_bytes = std::max(bytes, readable_bytes);
  if (readable_bytes > kLargestBytes) throw Error("{} bytes are more than any memory holds", bytes);
  return heap().allocate(bytes, readable_bytes, device);
}

Allocation free_global(const void* address, Reuse reuse) { return heap().free(address, reuse); }

void trim_global_memory() { heap().trim(); }

void share_global_memory() { heap().share(); }

std::optional<SharedPart> find_shared_part(const void* address) {
  const Block* block = block_at(address);
  if (block == nullptr || !block->segment->is_shared()) return std::nullopt;
  return block->segment->part;
}

}  // namespace belay
