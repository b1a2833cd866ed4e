#include "belay/instructions/simt/threads.h"

#include "belay/instructions/system.h"
#include "device/fault.h"
#include "instructions/simt/argument_watch.h"
#include "instructions/simt/team.h"
#include "support/error.h"

namespace belay::simt {

__thread Dim3 threadIdx;
__thread Dim3 blockDim;
__thread ThreadBlock* running_block;

namespace {

// A core's team. Teams are large, so a host thread keeps them from one core to the next.
class BorrowedTeam {
 public:
  BorrowedTeam() {
    if (spare_.empty()) spare_.push_back(std::make_unique<Team>());
    team_ = std::move(spare_.back());
    spare_.pop_back();
  }
  ~BorrowedTeam() { spare_.push_back(std::move(team_)); }

  Team& get() { return *team_; }

 private:
  static inline thread_local std::vector<std::unique_ptr<Team>> spare_;
  std::unique_ptr<Team> team_;
};

Team& team() {
  ThreadBlock* const block = running_block;
  if (block == nullptr) [[unlikely]]
    throw Error("a function that makes SIMT threads wait for each other was called outside a SIMT function");
  if (block->team == nullptr) [[unlikely]] {
    block->team = &block->call.core->state<BorrowedTeam>().get();
    block->team->start(*block);
  }
  return *block->team;
}

}  // namespace

ThreadBlock::ThreadBlock(const Call& call, Dim3 shape, FunctionRef<void()> body,
                         std::initializer_list<const volatile void*> arguments)
    : call(call), body(body) {
  if (std::max({shape.x, shape.y, shape.z}) > kMostThreads ||
      uint64_t{shape.x} * shape.y * shape.z > kMostThreads) {
    abort_launch(call, Rule::BadParameter, "a block of {} x {} x {} threads has more than {}", shape.x,
                 shape.y, shape.z, kMostThreads);
  }
  enter_vector_function(call);
  if (call.core->is_observed()) call.core->state<ArgumentWatch>().before(*call.core, arguments);
  blockDim = shape;
  running_block = this;
}

void ThreadBlock::finish() {
  if (team != nullptr) team->finish();
  running_block = nullptr;
  if (call.core->is_observed()) call.core->state<ArgumentWatch>().after(call);
}

Dim3 launched_threads(const Call& call) {
  const Extent3 shape = call.core->launch().grid.simt_threads;
  return {shape.x, shape.y, shape.z};
}

Meeting& meet_warp(uint64_t value, Place place) { return team().meet_warp(value, place); }

const uint64_t* meet_group(const Call& call, uint32_t size, uint64_t value) {
  return team().meet_group(call, size, value);
}

void poll(const volatile void* address) {
  constexpr uint32_t kLooksPerTurn = 64;
  static __thread struct {
    const volatile void* address;
    uint32_t rank, looks;
  } last;
  if (last.address != address || last.rank != thread_rank()) last = {address, thread_rank(), 0};
  if (++last.looks % kLooksPerTurn != 0) return;
  if (running_block != nullptr) return team().yield();
  if (Core* const core = current_core()) core->poll(call_at("a loop", __builtin_return_address(0)));
}

}  // namespace belay::simt
