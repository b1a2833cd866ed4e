#pragma once

#include <array>
#include <unordered_map>
#include <vector>

#include "device/core.h"

namespace belay::reg {

// The blocks of UB that one load or store in the user's code has touched. Offsets are bytes from UB's start.
class SiteAccesses {
 public:
  // Programs load whole registers and mask what they compute, so the end of a load often lies in someone
  // else's bytes. Only its first block counts, until a later load shows that the data goes on.
  void note_load(uint32_t offset, uint32_t bytes) {
    if (!tensor_.holds(offset)) [[unlikely]] {
      if (offset > last_load_ && offset - tensor_.end < kOverreadBytes) return;
      find_tensor(offset);
    }
    if (offset > last_load_) run_.end = std::min(last_load_ + bytes, offset);
    extend_run(offset, 1);
    last_load_ = offset;
  }

  void note_store(uint32_t offset, uint32_t bytes) {
    if (!tensor_.holds(offset)) [[unlikely]]
      find_tensor(offset);
    if (offset + bytes > tensor_.end) [[unlikely]]
      report_overrun(offset, bytes);
    extend_run(offset, bytes);
  }

  // Loads or stores in `count` rounds of a loop.
  void note_rounds(uint32_t offset, uint32_t bytes, int32_t step, uint32_t count);

  // One element of a gather from `base`. Those outside that tensor are taken for a tail's unused lanes.
  void note_gathered(uint32_t base, uint32_t offset) {
    if (!tensor_.holds(base)) [[unlikely]]
      find_tensor(base);
    has_marks_ = true;
    if (tensor_.holds(offset)) blocks_[offset / kBlockBytes / 64] |= uint64_t{1} << offset / kBlockBytes % 64;
  }

 private:
  friend class AccessLog;

  struct Range {
    uint32_t begin = 0, end = 0;

    bool holds(uint32_t offset) const { return offset - begin < end - begin; }
  };

  static constexpr uint32_t kNoLoad = ~0U;
  // How far past its tensor an unrolled loop may load registers that it does not use.
  static constexpr uint32_t kOverreadBytes = 4 * kRepeatBytes;
  static constexpr uint32_t kWords = (256 << 10) / kBlockBytes / 64 + 1;

  void extend_run(uint32_t offset, uint32_t bytes) {
    if (offset != run_.end) {
      mark_run();
      run_.begin = offset;
    }
    run_.end = offset + bytes;
  }

  void mark_run() {
    if (run_.begin == run_.end) return;
    has_marks_ = true;
    const uint32_t first = run_.begin / kBlockBytes, last = (run_.end - 1) / kBlockBytes;
    uint64_t ones = ~uint64_t{0} << first % 64;
    for (uint32_t word = first / 64; word < last / 64; ++word)
      blocks_[word] |= std::exchange(ones, ~uint64_t{0});
    blocks_[last / 64] |= ones & ~uint64_t{0} >> (63 - last % 64);
  }

  [[gnu::noinline]] void find_tensor(uint32_t offset);
  [[gnu::noinline]] void report_overrun(uint32_t offset, uint32_t bytes) const;
  void announce(uint32_t offset, const Footprint& shape) const;
  void announce_and_forget();
  void announce_marks();

  Call call_{nullptr, nullptr, nullptr};
  const void* key_ = nullptr;
  Access access_ = Access::Read;
  bool is_pending_ = false;
  bool has_marks_ = false;  // In `blocks_`.
  uint32_t last_load_ = kNoLoad;
  Range run_;     // The latest accesses, while each starts where the last ended. Not yet in `blocks_`.
  Range tensor_;  // Whose address the kernel took; all of UB if there is none.
  std::array<uint64_t, kWords> blocks_{};
};

// Gathers a core's register accesses, so that observers see each place in the code once for a whole loop.
class AccessLog {
 public:
  SiteAccesses& at(const char* api, const void* site, Access access) {
    SiteAccesses*& recent = recent_[reinterpret_cast<uintptr_t>(site) / 8 % recent_.size()];
    if (recent == nullptr || recent->key_ != site || !recent->is_pending_) [[unlikely]]
      recent = &open(api, site, access);
    return *recent;
  }

  // Shows observers what has been gathered, as instructions of the vector pipe.
  void flush();

 private:
  [[gnu::noinline]] SiteAccesses& open(const char* api, const void* site, Access access);

  std::array<SiteAccesses*, 256> recent_{};
  std::unordered_map<const void*, SiteAccesses> sites_;
  std::vector<SiteAccesses*> pending_;
};

}  // namespace belay::reg
