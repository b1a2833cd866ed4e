#include "belay/instructions/simt/threads.h"

#include "belay/instructions/system.h"
#include "device/core.h"
#include "device/fault.h"
#include "instructions/simt/fiber_threads.h"
#include "instructions/simt/stepped_threads.h"
#include "instructions/simt/team.h"
#include "support/error.h"

namespace belay::simt {

__thread Dim3 threadIdx;
__thread Dim3 blockDim;
__thread Exchange* exchange;

namespace {

// How often code may look at memory before others get a turn.
constexpr uint32_t kLooksPerTurn = 64;

// What it takes to run a core's threads.
struct Block {
  Team team;
  SteppedThreads stepped;
  std::optional<FiberThreads> on_fibers;
  Dim3 shape;
  bool overlaps_scalar_code = false;
  uint32_t scalar_looks = 0;
};

// Set while threads run on fibers.
__thread FiberThreads* running_fibers;

// Blocks are large, so a host thread keeps them from one core to the next.
class BorrowedBlock {
 public:
  BorrowedBlock() {
    if (spare_.empty()) spare_.push_back(std::make_unique<Block>());
    block_ = std::move(spare_.back());
    spare_.pop_back();
    block_->overlaps_scalar_code = false;
  }
  ~BorrowedBlock() {
    spare_.push_back(std::move(block_));
    // The launch may have been abandoned while the threads ran.
    exchange = nullptr;
    running_fibers = nullptr;
  }

  Block& get() { return *block_; }

 private:
  static inline thread_local std::vector<std::unique_ptr<Block>> spare_;
  std::unique_ptr<Block> block_;
};

Block& enter(const Call& call, Dim3 shape) {
  if (std::max({shape.x, shape.y, shape.z}) > kMostThreads ||
      uint64_t{shape.x} * shape.y * shape.z > kMostThreads) {
    abort_launch(call, Rule::BadParameter, "a block of {} x {} x {} threads has more than {}", shape.x,
                 shape.y, shape.z, kMostThreads);
  }
  enter_vector_function(call);
  call.core->deferred_copies().flush();
  Block& block = call.core->state<BorrowedBlock>().get();
  blockDim = block.shape = shape;
  exchange = &block.team.exchange();
  return block;
}

void require_known(const Program& program) {
  if (program.version != kProgramVersion)
    throw Error("a SIMT function was compiled by another version of Belay: build the kernel again");
}

Block& start(const Call& call, Dim3 shape, const Program& program, const void* closure) {
  Block& block = enter(call, shape);
  block.stepped.start(call, shape, program, closure);
  block.team.start(call, block.stepped, thread_count());
  return block;
}

// Returns whether the threads have finished. Between turns other cores may run threads of their own.
bool take_turn(Block& block, FiberThreads* fibers = nullptr) {
  blockDim = block.shape;
  exchange = &block.team.exchange();
  running_fibers = fibers;
  const bool is_finished = block.team.run();
  exchange = nullptr;
  running_fibers = nullptr;
  return is_finished;
}

void run_to_end(const Call& call, Block& block, FiberThreads* fibers = nullptr) {
  while (!take_turn(block, fibers)) {
    const void* const place = fibers ? nullptr : block.stepped.watching_place();
    call.core->poll({call.api, place ? place : call.site, call.core});
  }
  if (!fibers) block.stepped.finish();
}

// The vector pipe stays busy until the threads finish, in the turns that the scalar code gives them. If that
// code comes to wait for anything, they run to their end first.
void overlap_with_scalar_code(const Call& call, Block& block) {
  block.overlaps_scalar_code = true;
  const auto must_end = [&block, core = call.core] {
    // The scheduler asks this from outside a core that waits.
    block.overlaps_scalar_code &= current_core() == core;
    return !block.overlaps_scalar_code;
  };
  call.core->pipes().hold(Pipe::V, [call, &block] { run_to_end(call, block); },
                          {call, must_end, "its SIMT threads"});
}

void poll(const volatile void* address, const void* site) {
  // A loop may watch several places.
  static __thread struct {
    const volatile void* address;
    uint32_t rank, looks;
  } watched[61];
  auto& last = watched[reinterpret_cast<uintptr_t>(address) % std::size(watched)];
  if (last.address != address || last.rank != thread_rank()) last = {address, thread_rank(), 0};
  if (++last.looks % kLooksPerTurn != 0) return;
  if (running_fibers != nullptr) return running_fibers->wait_at({0, Wait::Poll, nullptr});
  if (Core* const core = current_core()) core->poll(call_at("a loop", site));
}

}  // namespace

void belay_simt_run_threads(const Call& call, const Dim3& shape, ThreadFunction thread, const void* closure,
                            size_t) {
  Block& block = enter(call, shape);
  FiberThreads& fibers = block.on_fibers ? *block.on_fibers : block.on_fibers.emplace();
  fibers.start(call, thread, closure);
  block.team.start(call, fibers, thread_count());
  run_to_end(call, block, &fibers);
}

void belay_simt_run_program(const Call& call, const Dim3& shape, const Program& program, const void* closure,
                            size_t closure_bytes) {
  require_known(program);
  if (program.as_written && !call.core->thread_observer())
    return belay_simt_run_threads(call, shape, program.as_written, closure, closure_bytes);
  run_to_end(call, start(call, shape, program, closure));
}

void belay_simt_start_program(const Call& call, const Dim3& shape, const Program& program,
                              const void* closure, size_t closure_bytes) {
  require_known(program);
  Block& block = start(call, shape, program, closure);
  if (take_turn(block)) return block.stepped.finish();
  block.stepped.keep_closure(closure_bytes);
  overlap_with_scalar_code(call, block);
}

void belay_simt_give_turn() {
  Core* const core = current_core();
  if (core == nullptr || !core->pipes().is_stalled(Pipe::V)) return;
  Block& block = core->state<BorrowedBlock>().get();
  if (!block.overlaps_scalar_code || ++block.scalar_looks % kLooksPerTurn != 0) return;
  // The threads may read what copies have brought since their last turn.
  core->deferred_copies().flush();
  block.overlaps_scalar_code = !take_turn(block);
  core->poll(call_at("a loop", __builtin_return_address(0)));
}

void belay_simt_wait(Wait wait, uint32_t place, Combine combine) {
  if (running_fibers == nullptr) [[unlikely]]
    throw Error("a function that makes SIMT threads wait for each other was called outside a SIMT function");
  running_fibers->wait_at({place, wait, combine});
}

void belay_simt_poll(const volatile void* address) { poll(address, __builtin_return_address(0)); }
void belay_simt_poll_as_written(const volatile void* address) { poll(address, __builtin_return_address(0)); }

Dim3 launched_threads(const Call& call) {
  const Extent3 shape = call.core->launch().grid.simt_threads;
  return {shape.x, shape.y, shape.z};
}

}  // namespace belay::simt
