#pragma once

#include <optional>
#include <vector>

#include "check/threads/lattice.h"
#include "device/core.h"

namespace belay::simt {

// UB, one allocation, or the empty extent for what is neither.
struct Memory {
  Extent extent;
  Extent readable;  // With the allocator's padding.
  Space space = Space::Global;
  bool is_freed = false;
  bool may_be_written = false;  // By the threads, atomics aside.

  bool holds(const std::byte* address) const { return readable.begin <= address && address < readable.end; }
};

// The memories that one SIMT function can reach.
class Memories {
 public:
  void reset(Core& core, std::span<const Site> sites, const void* closure);

  Core& core() const { return *core_; }
  Memory at(std::byte* address);

 private:
  Core* core_ = nullptr;
  Memory latest_;
  std::vector<const std::byte*> written_;  // Their starts.
  bool is_any_written_ = false;            // Some store's memory is not known beforehand.
};

// Where one site may reach, and the reports for when it goes elsewhere.
class SiteBounds {
 public:
  // Without `checks` it may reach anywhere.
  void reset(Memories& memories, const Site& site, bool checks);

  // An address in the user's code.
  const void* place = nullptr;

  Limits limits(std::byte* base) {
    if (base != base_ || !has_limits_) [[unlikely]]
      find_limits(base);
    return limits_;
  }
  void report_refusal(uint64_t entry);

  // The latest that was looked up.
  const Memory& memory() const { return memory_; }
  // Whether all that the limits let through is in that memory, and needs no report.
  bool is_one_allocation() const {
    return !has_several_bases_ && memory_.space == Space::Global && memory_.extent.begin;
  }
  // Looks the bytes up, and returns whether they lie in one memory.
  bool is_one_memory(Extent bytes) { return memory_at(bytes.begin).readable.contains(bytes); }
  bool is_known(std::byte* address) { return memory_at(address).extent.begin != nullptr; }

  // Whether the bytes, just looked up, leave the tensor that the site's pointer came from.
  bool overruns(Extent bytes) const {
    return memory_.space == Space::UB && !has_several_bases_ && !has_reported_ && !tensor_.contains(bytes);
  }
  void report_overrun(const Lattice& lattice);

 private:
  const Memory& memory_at(std::byte* address) {
    if (!memory_.holds(address)) [[unlikely]]
      memory_ = memories_->at(address);
    return memory_;
  }
  void find_limits(std::byte* base);
  Extent tensor_at(std::byte* base) const;

  Memories* memories_ = nullptr;
  const Site* site_ = nullptr;
  bool checks_ = true;
  bool has_limits_ = false, has_several_bases_ = false, has_reported_ = false;
  std::byte* base_ = nullptr;
  Limits limits_{};
  Extent bounds_;  // What the limits stand for, in messages.
  Extent tensor_;  // The part of UB that the base was taken from.
  Memory memory_;
};

// "UB[0, 4)" or "GM[64, 68)". Global offsets count from the start of the allocation that holds `base`.
std::string describe_bytes(const Core& core, Extent bytes, const std::byte* base);

}  // namespace belay::simt
