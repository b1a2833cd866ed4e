#include "instructions/simt/team.h"

#include <sys/mman.h>

#include <bit>
#include <cstring>
#include <ranges>

#include "belay/support/arithmetic.h"
#include "device/fault.h"
#include "support/error.h"

namespace belay::simt {
namespace {

template <class Visit>
void for_each_lane(uint32_t lanes, const Visit& visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(std::countr_zero(lanes));
}

}  // namespace

Team::Team() {
  void* mapping = mmap(nullptr, kMostThreads * kStackBytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (mapping == MAP_FAILED) throw Error("cannot map stacks for SIMT threads: {}", std::strerror(errno));
  madvise(mapping, kMostThreads * kStackBytes, MADV_NOHUGEPAGE);
  stacks_ = static_cast<std::byte*>(mapping);
}

Team::~Team() {
  fibers_.clear();
  munmap(stacks_, kMostThreads * kStackBytes);
}

void Team::start(ThreadBlock& block) {
  block_ = &block;
  size_ = thread_count();
  warp_count_ = ceil_div(size_, kWarpSize);
  resident_ = current_ = thread_rank();
  turn_ = current_ / kWarpSize;
  for (Warp& warp : std::span(warps_).first(warp_count_))
    warp.unfinished = warp.ready = warp.meeting = warp.grouped = warp.yielded = 0;
  Dim3 index = threadIdx;
  for (uint32_t rank = resident_; rank < size_; ++rank) {
    Warp& warp = warps_[rank / kWarpSize];
    warp.ready = warp.unfinished |= 1U << rank % kWarpSize;
    threads_[rank] = {index};
    if (++index.x < blockDim.x) continue;
    index = index.y + 1 < blockDim.y ? Dim3(0, index.y + 1, index.z) : Dim3(0, 0, index.z + 1);
  }
  current_warp().ready &= ~current_bit();
  // A launch that was abandoned has not given its fibers back.
  if (idle_fibers_.size() == fibers_.size()) return;
  idle_fibers_.clear();
  for (Fiber& fiber : fibers_) idle_fibers_.push_back(&fiber);
}

Meeting& Team::meet_warp(uint64_t value, Place place) {
  Warp& warp = current_warp();
  warp.meeting |= current_bit();
  threads_[current_].waits_at = place.order;
  threads_[current_].value = value;
  wait();
  return warp.met;
}

const uint64_t* Team::meet_group(const Call& call, uint32_t size, uint64_t value) {
  current_warp().grouped |= current_bit();
  Thread& thread = threads_[current_];
  thread.waits_at = size;
  thread.value = value;
  thread.site = call.site;
  wait();
  return &group_values_[current_ & -size];
}

void Team::yield() {
  current_warp().yielded |= current_bit();
  wait();
}

void Team::finish() {
  current_warp().unfinished &= ~current_bit();
  resident_ = kNobody;
  run_others();
}

void Team::wait() { current_ == resident_ ? run_others() : threads_[current_].fiber->suspend(); }

// Returns when it is the resident thread's turn, or nobody's.
void Team::run_others() {
  Dim3& index = threadIdx;
  while ((current_ = next_thread()) != kNobody) {
    Thread& thread = threads_[current_];
    index = thread.index;
    if (current_ == resident_) return;
    if (thread.fiber == nullptr) thread.fiber = &take_fiber();
    thread.fiber->resume();
    if (!thread.fiber->is_finished()) continue;
    idle_fibers_.push_back(thread.fiber);
    current_warp().unfinished &= ~current_bit();
    thread_finished_ = true;
  }
}

uint32_t Team::next_thread() {
  for (;;) {
    Warp& warp = warps_[turn_];
    if (warp.ready != 0) {
      const uint32_t lane = std::countr_zero(std::exchange(warp.ready, warp.ready & (warp.ready - 1)));
      return turn_ * kWarpSize + lane;
    }
    if (warp.meeting != 0 && warp.yielded == 0) {
      release_meeting(warp, &threads_[turn_ * kWarpSize]);
    } else if (++turn_ == warp_count_) {
      turn_ = 0;
      if (std::ranges::none_of(std::span(warps_).first(warp_count_), &Warp::unfinished)) return kNobody;
      start_next_round();
    }
  }
}

// Threads that took different branches wait at different places. Guess: the card lets them join up again as
// soon as they can, which those earliest in the source are likeliest to allow.
void Team::release_meeting(Warp& warp, Thread* lanes) {
  uint32_t earliest = ~0U;
  for_each_lane(warp.meeting, [&](int lane) { earliest = std::min(earliest, lanes[lane].waits_at); });
  Meeting& met = warp.met;
  met.present = met.nonzero = 0;
  std::memset(met.values, static_cast<int>(kPoison), sizeof(met.values));
  for_each_lane(warp.meeting, [&](int lane) {
    if (lanes[lane].waits_at != earliest) return;
    met.present |= 1U << lane;
    met.nonzero |= uint32_t{lanes[lane].value != 0} << lane;
    met.values[lane] = lanes[lane].value;
  });
  warp.meeting &= ~met.present;
  warp.ready = met.present;
}

// Releases each group whose unfinished threads all wait for it, and returns whether there was one.
bool Team::release_groups() {
  bool released = false;
  for (uint32_t w = 0; w < warp_count_; ++w) {
    if (warps_[w].grouped == 0) continue;
    const uint32_t size = threads_[w * kWarpSize + std::countr_zero(warps_[w].grouped)].waits_at;
    const uint32_t first = w & -(size / kWarpSize);
    const auto members = std::views::iota(first, std::min(first + size / kWarpSize, warp_count_));
    const bool is_complete = std::ranges::all_of(members, [&](uint32_t member) {
      bool is_here = warps_[member].grouped == warps_[member].unfinished;
      for_each_lane(warps_[member].grouped,
                    [&](int lane) { is_here &= threads_[member * kWarpSize + lane].waits_at == size; });
      return is_here;
    });
    if (!is_complete) continue;
    released = true;
    for (const uint32_t member : members) {
      warps_[member].ready = std::exchange(warps_[member].grouped, 0);
      for (uint32_t rank = member * kWarpSize; rank < (member + 1) * kWarpSize; ++rank)
        group_values_[rank] = threads_[rank].value;
    }
  }
  return released;
}

void Team::start_next_round() {
  const bool progressed = release_groups() || std::exchange(thread_finished_, false);
  const auto warps = std::span(warps_).first(warp_count_);
  for (Warp& warp : warps) warp.ready |= std::exchange(warp.yielded, 0);
  if (std::ranges::none_of(warps, &Warp::ready)) {
    const auto stuck = std::ranges::find_if(warps, &Warp::grouped);
    const uint32_t rank = (stuck - warps.begin()) * kWarpSize + std::countr_zero(stuck->grouped);
    abort_launch(Call("a SIMT barrier", threads_[rank].site, block_->call.core), Rule::Deadlock,
                 "thread {} waits for threads that wait at the barrier of another group", rank);
  }
  if (progressed) return;
  // What the threads watch for must come from another core, which may run threads of its own meanwhile.
  const Dim3 shape = blockDim;
  block_->call.core->poll(block_->call);
  blockDim = shape;
  running_block = block_;
}

Fiber& Team::take_fiber() {
  if (idle_fibers_.empty())
    idle_fibers_.push_back(&fibers_.emplace_back(stacks_ + fibers_.size() * kStackBytes, kStackBytes));
  Fiber& fiber = *idle_fibers_.back();
  idle_fibers_.pop_back();
  fiber.reset(&run_thread, this);
  return fiber;
}

void Team::run_thread(void* self) {
  const ThreadBlock& block = *static_cast<Team*>(self)->block_;
  std::string failure;
  try {
    return block.body();
  } catch (const std::exception& error) {
    failure = error.what();
  }
  abort_launch(block.call, Rule::Trap, "{}", failure);
}

}  // namespace belay::simt
