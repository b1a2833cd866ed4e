#include "instructions/simt/stepped_threads.h"

#include <algorithm>
#include <cstring>
#include <span>

#include "belay/instructions/simt/batched_functions.h"
#include "device/core.h"
#include "numerics/scan.h"

namespace belay::simt {
namespace {

static_assert(HWY_ALIGNMENT % kFrameAlignment == 0);

Loop loop_of(const BatchedFunction& function) {
  const Op* const op = std::get_if<Op>(&function.loop);
  return op ? arithmetic_loop(*op, ElementType::F32) : function_loop(std::get<Function>(function.loop));
}

// Static arrays lie at the end of UB, so the masked lanes of a vectorised step reach past it. That is very
// slow on pages that were never written.
void back_pages_after_ub(const Core& core) {
  constexpr size_t kPageBytes = 4096, kReachBytes = kMostThreads * sizeof(uint64_t);
  for (size_t offset = 0; offset <= kReachBytes; offset += kPageBytes)
    core.memory(Space::UB).end[offset] = kPoison;
}

template <class Visit>
void for_each_row(const Box& threads, const Visit& visit) {
  uint32_t rank = threads.first_rank;
  for (uint32_t z = threads.first.z; z < threads.first.z + threads.size.z; ++z) {
    for (uint32_t y = threads.first.y; y < threads.first.y + threads.size.y; ++y, rank += threads.size.x)
      visit(Box{{threads.first.x, y, z}, {threads.size.x, 1, 1}, rank});
  }
}

}  // namespace

void SteppedThreads::start(const Call& call, Dim3 shape, const Program& program, const void* closure) {
  program_ = &program;
  closure_ = closure;
  watching_place_ = nullptr;
  shape_ = shape;
  if (program.frame_bytes > frame_bytes_) {
    frame_ = hwy::AllocateAligned<uint8_t>(program.frame_bytes);
    if (!frame_) throw std::bad_alloc();
    frame_bytes_ = program.frame_bytes;
    // As after UB: pages that only masked lanes reach must exist.
    std::fill_n(frame_.get(), frame_bytes_, 0);
  }
  positions_ = frame_.get();
  std::fill_n(positions_, shape.x * shape.y * shape.z, 0);
  stops_.clear();
  for (const CompiledStop& stop : std::span(program.stops, program.stop_count))
    stops_.push_back({static_cast<uint32_t>(stops_.size()), static_cast<Wait>(stop.wait), stop.combine});

  back_pages_after_ub(*call.core);
  program.set_up(frame(), closure, nullptr, 0, 0, 0, 0, 0);
  observer_ = call.core->thread_observer();
  if (!observer_) return;
  observer_->on_start(*call.core, {program.sites, program.site_count}, frame(), closure,
                      program.synchronises_by_hand);
  for (const CompiledStop& stop : std::span(program.stops, program.stop_count)) {
    if (stop.site_count > 0) stop.checked(frame(), closure, observer_, 0, 0, 0, 0, 0);
  }
}

void SteppedThreads::advance(Bunch bunch) {
  const CompiledStop& stop = program_->stops[bunch.stop];
  if (static_cast<Wait>(stop.wait) == Wait::Function) {
    uint8_t* const batch = &frame_[kBatchOffset + bunch.first * sizeof(float)];
    loop_of(kBatchedFunctions[stop.function])(bunch.end - bunch.first, batch, batch);
  }
  key_ends_.assign(stop.key_count, 0);
  for (uint32_t first = bunch.first, end; first < bunch.end; first = end) {
    end = bunch.end;
    for (size_t index = 0; index < stop.key_count; ++index) {
      const auto [offset, bytes] = stop.keys[index];
      uint32_t& key_end = key_ends_[index];
      if (key_end <= first)
        key_end = first + count_equal(&frame_[offset + first * bytes], bytes, bunch.end - first);
      end = std::min(end, key_end);
    }
    for (uint32_t next = first; next < end;) {
      const Box threads = box_from(next, end);
      observer_&& stop.site_count > 0 ? run_observed(stop, threads) : run(stop.plain, threads);
      next = threads.end_rank();
    }
  }
  if (!observer_) return;
  observer_->on_step_end();
  if (static_cast<Wait>(stop.wait) != Wait::Poll) return;
  // The look may follow a stop of its own, earlier in the loop.
  const CompiledStop* looking = &stop;
  while (looking->site_count == 0 && looking != program_->stops) --looking;
  if (looking->site_count > 0) watching_place_ = observer_->place_of(looking->first_site);
}

// The largest that starts at rank `first`.
Box SteppedThreads::box_from(uint32_t first, uint32_t end) const {
  const uint32_t count = end - first;
  if (end <= shape_.x) return {{first, 0, 0}, {count, 1, 1}, first};
  const uint32_t row = first / shape_.x, rows = count / shape_.x;
  const Dim3 start{first % shape_.x, row % shape_.y, row / shape_.y};
  if (start.x != 0 || rows == 0) return {start, {std::min(count, shape_.x - start.x), 1, 1}, first};
  if (start.y != 0 || rows < shape_.y)
    return {start, {shape_.x, std::min(rows, shape_.y - start.y), 1}, first};
  return {start, {shape_.x, shape_.y, rows / shape_.y}, first};
}

void SteppedThreads::run(Step step, const Box& threads) {
  for_each_row(threads, [&](const Box& row) {
    const auto [x, y, z] = row.first;
    step(frame(), closure_, observer_, x, x + row.size.x, y, z, row.first_rank - x);
  });
}

void SteppedThreads::run_observed(const CompiledStop& stop, const Box& threads) {
  const auto probe = [&](Dim3 thread, Sample& sample) {
    const auto [x, y, z] = thread;
    stop.probe(frame(), closure_, &sample, x, x + 1, y, z, (z * shape_.y + y) * shape_.x);
  };
  const bool is_row = threads.size.y * threads.size.z == 1;
  const bool are_admitted =
      stop.outline && (is_row || stop.outline->spans_rows) && observer_->admit(*stop.outline, threads, probe);
  if (stop.outline && !are_admitted && !is_row)
    return for_each_row(threads, [&](const Box& row) { run_observed(stop, row); });
  const Step step = are_admitted ? stop.partly_checked : stop.checked;
  run(step, threads);
  if (step != stop.plain)
    observer_->read_logs({program_->sites + stop.first_site, stop.site_count}, threads, are_admitted);
}

void SteppedThreads::keep_closure(size_t bytes) {
  kept_closure_ = hwy::AllocateAligned<uint8_t>(bytes);
  closure_ = std::memcpy(kept_closure_.get(), closure_, bytes);
}

void SteppedThreads::on_barrier() {
  if (observer_) observer_->on_barrier();
}

void SteppedThreads::finish() {
  if (observer_) observer_->on_finish();
}

}  // namespace belay::simt
