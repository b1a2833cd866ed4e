#pragma once

#include <hwy/aligned_allocator.h>

#include "instructions/simt/threads_of_block.h"

namespace belay::simt {

// Runs threads through the steps of a Program.
class SteppedThreads final : public ThreadsOfBlock {
 public:
  void start(const Call& call, Dim3 shape, const Program& program, const void* closure);
  void advance(Bunch bunch) override;
  void on_barrier() override;
  void finish();
  // Where threads last watched memory, if that is known.
  const void* watching_place() const { return watching_place_; }
  // For threads that outlive the call which started them.
  void keep_closure(size_t bytes);

 private:
  Box box_from(uint32_t first, uint32_t end) const;
  void run(Step step, const Box& threads);
  void run_observed(const CompiledStop& stop, const Box& threads);
  std::byte* frame() { return reinterpret_cast<std::byte*>(frame_.get()); }

  const Program* program_ = nullptr;
  const void* closure_ = nullptr;
  const void* watching_place_ = nullptr;
  Dim3 shape_;
  ThreadObserver* observer_ = nullptr;
  hwy::AlignedFreeUniquePtr<uint8_t[]> frame_, kept_closure_;
  uint64_t frame_bytes_ = 0;
  std::vector<uint32_t> key_ends_;  // For each key, the first thread in which it changes.
};

}  // namespace belay::simt
