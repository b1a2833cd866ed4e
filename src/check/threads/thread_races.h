#pragma once

#include <span>
#include <tuple>

#include "check/threads/site_history.h"

namespace belay::simt {

// Finds accesses by two threads of a block that no barrier separates.
class ThreadRaces {
 public:
  // Reports the races among the histories.
  void search(Core& core, std::span<SiteHistory* const> sites);

 private:
  // The latest write to one unit of memory.
  struct Written {
    uint64_t entry;
    uint32_t turn;
    uint16_t site;
    bool by_several;
  };

  bool choose_suspects(std::span<SiteHistory* const> sites);
  bool never_repeats(const SiteHistory& site);
  void find_unit();
  void size_table();
  void follow(uint16_t site);
  void judge(uint16_t site, uint64_t entry, uint32_t turn, const Written& other);

  Core* core_ = nullptr;
  std::vector<const SiteHistory*> suspects_;  // Those that write come first.
  int unit_shift_ = 0;
  std::vector<uint32_t> marks_;
  std::vector<uint64_t> entries_;
  std::vector<Written> table_;    // Indexed by address.
  bool table_holds_all_ = false;  // If not, a write displaces one that shares its index.
  std::vector<std::tuple<uint16_t, uint16_t, bool>> reported_;
};

}  // namespace belay::simt
