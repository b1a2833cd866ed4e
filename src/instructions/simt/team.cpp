#include "instructions/simt/team.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "belay/instructions/simt/warp.h"
#include "device/fault.h"
#include "device/local_memory.h"
#include "numerics/scan.h"

namespace belay::simt {
namespace {

constexpr uint32_t kPollsPerTurn = 8;

uint32_t start_of_warp(uint32_t rank) { return rank & -kWarpSize; }

// Visits the part of the bunch in each aligned group of threads.
template <class Visit>
void for_each_part(Bunch bunch, uint32_t group_size, const Visit& visit) {
  for (uint32_t first = bunch.first, end; first < bunch.end; first = end) {
    end = std::min(bunch.end, (first & -group_size) + group_size);
    visit(Bunch{first, end, bunch.stop});
  }
}

}  // namespace

void count_votes(uint64_t* values, uint32_t present) {
  uint32_t votes = 0;
  for (uint32_t lane = 0; lane < kWarpSize; ++lane) votes |= uint32_t{values[lane] != 0} << lane;
  values[0] = votes & present;
}

void Team::start(const Call& call, ThreadsOfBlock& threads, uint32_t size) {
  call_ = call;
  threads_ = &threads;
  size_ = size;
}

bool Team::run() {
  for (uint32_t polls = 0; polls < kPollsPerTurn;) {
    find_bunches();
    if (bunches_.empty()) return true;
    if (!choose_earliest()) {
      polls += !choose_barriers();
      choose_polling();
    }
    if (chosen_.empty()) {
      abort_launch(call_, Rule::Deadlock,
                   "thread {} waits for threads that wait at the barrier of another group",
                   bunches_.front().first);
    }
    for (const Bunch& bunch : chosen_) threads_->advance(bunch);
  }
  return false;
}

void Team::find_bunches() {
  bunches_.clear();
  const uint8_t* const positions = threads_->positions();
  for (uint32_t first = 0, end; first < size_; first = end) {
    end = first + count_equal(positions + first, 1, size_ - first);
    if (positions[first] != kFinished) bunches_.push_back({first, end, positions[first]});
  }
}

bool Team::choose_earliest() {
  chosen_.clear();
  bool some_poll = false;
  for (const Bunch& bunch : bunches_) {
    const Wait wait = stop_of(bunch).wait;
    if (wait != Wait::Group && wait != Wait::Block && wait != Wait::Poll) chosen_.push_back(bunch);
    some_poll |= wait == Wait::Poll;
  }
  if (some_poll) hold_back_for_polling_lanes();
  if (chosen_.empty()) return false;
  const uint8_t earliest =
      std::ranges::min(chosen_, {}, [&](const Bunch& bunch) { return stop_of(bunch).order; }).stop;
  std::erase_if(chosen_, [&](const Bunch& bunch) { return bunch.stop != earliest; });
  if (threads_->stop(earliest).wait == Wait::Warp) meet_in_warps();
  return true;
}

// A lane that polls at an earlier stop may yet come to its warp's meeting.
void Team::hold_back_for_polling_lanes() {
  std::array<uint32_t, kMostThreads / kWarpSize> earliest_poll;
  earliest_poll.fill(~0U);
  for (const Bunch& bunch : bunches_) {
    if (stop_of(bunch).wait != Wait::Poll) continue;
    for (uint32_t warp = bunch.first / kWarpSize; warp * kWarpSize < bunch.end; ++warp)
      earliest_poll[warp] = std::min(earliest_poll[warp], stop_of(bunch).order);
  }
  for (const Bunch& bunch : std::exchange(chosen_, {})) {
    for_each_part(bunch, kWarpSize, [&](const Bunch& part) {
      const auto& stop = stop_of(part);
      if (stop.wait != Wait::Warp || stop.order < earliest_poll[part.first / kWarpSize])
        chosen_.push_back(part);
    });
  }
}

void Team::bring(const Bunch& bunch) {
  std::copy(exchange_.brought + bunch.first, exchange_.brought + bunch.end, exchange_.met + bunch.first);
}

void Team::meet_in_warps() {
  std::array<uint32_t, kMostThreads / kWarpSize> present{};
  for (const Bunch& bunch : chosen_) {
    for_each_part(bunch, kWarpSize, [&](const Bunch& part) {
      const uint32_t count = part.end - part.first;
      uint32_t& lanes = present[part.first / kWarpSize];
      if (lanes == 0 && count < kWarpSize)
        std::memset(exchange_.met + start_of_warp(part.first), static_cast<int>(kPoison), kWarpSize * 8);
      lanes |= ~0U >> (kWarpSize - count) << part.first % kWarpSize;
    });
    bring(bunch);
  }
  const Combine combine = stop_of(chosen_.front()).combine;
  for (uint32_t warp = 0; combine && warp * kWarpSize < size_; ++warp) {
    if (present[warp] != 0) combine(exchange_.met + warp * kWarpSize, present[warp]);
  }
}

bool Team::is_complete(uint32_t first, uint32_t end, uint32_t group_size) const {
  for (uint32_t rank = first; rank < end; ++rank) {
    const uint8_t stop = threads_->positions()[rank];
    if (stop == kFinished) continue;
    if (threads_->stop(stop).wait != Wait::Group || exchange_.group_size[rank] != group_size) return false;
  }
  return true;
}

// Threads that have returned count as having arrived.
bool Team::choose_barriers() {
  if (std::ranges::all_of(bunches_, [&](const Bunch& bunch) { return stop_of(bunch).wait == Wait::Block; }))
    chosen_ = bunches_;
  uint32_t complete_end = 0;
  for (const Bunch& bunch : bunches_) {
    if (stop_of(bunch).wait != Wait::Group) continue;
    for_each_part(bunch, kWarpSize, [&](const Bunch& part) {
      const uint32_t size = exchange_.group_size[part.first], first = part.first & -size;
      if (part.first >= complete_end) {
        if (!is_complete(first, std::min(first + size, size_), size)) return;
        complete_end = first + size;
      }
      bring(part);
      chosen_.push_back(part);
    });
  }
  if (!chosen_.empty()) threads_->on_barrier();
  return !chosen_.empty();
}

void Team::choose_polling() {
  std::ranges::copy_if(bunches_, std::back_inserter(chosen_),
                       [&](const Bunch& bunch) { return stop_of(bunch).wait == Wait::Poll; });
}

}  // namespace belay::simt
