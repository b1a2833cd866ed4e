#pragma once

#include <atomic>
#include <list>
#include <mutex>
#include <vector>

#include "belay/support/function_ref.h"
#include "check/claims.h"

namespace belay {

// The series that cores hand in as they return. Nothing can follow these, so they are put by until the launch
// ends. Most are the series of an earlier core, moved along in proportion to the core's index. They then take
// eight bytes, and it shows at a glance that the cores kept apart.
class LastSeries {
 public:
  // Takes the series over.
  void add(const CoreLabel& core, std::vector<Series>& batch);

  // Those that may race with each other, or that lie in an allocation with an earlier history.
  std::vector<Claim> find_suspects(FunctionRef<bool(const Series&)> has_history);

 private:
  struct Family {
    CoreLabel core;
    Series series;
    int64_t shift = 0;                                    // From one index to the next.
    std::vector<std::pair<uint32_t, uint32_t>> others{};  // Their indices and numbers, ascending.

    bool adopt(const CoreLabel& other, const Series& theirs);
    int64_t distance_to(uint32_t index) const { return shift * (int64_t{index} - core.index); }
  };
  struct Reach {
    Extent bytes;
    Family* family;
  };
  // Each has its own, so that they do not contend.
  struct OfThread {
    std::vector<Family> families;
    std::vector<size_t> latest;  // The families of the latest batch.
  };

  OfThread& of_this_thread();
  static bool keep_apart(std::span<const Reach> cluster);
  void spell_out(Family& family, std::vector<Claim>& claims);

  static inline std::atomic<uint64_t> next_serial_ = 1;

  const uint64_t serial_ = next_serial_++;
  std::mutex mutex_;
  std::list<OfThread> threads_;
  std::list<std::vector<std::pair<CoreLabel, Series>>> spelt_out_;
};

}  // namespace belay
