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
  observer_->on_start(*call.core, {program.sites, program.site_count}, frame(), program.synchronises_by_hand);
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
    run_rows(stop, first, end);
  }
  if (!observer_) return;
  observer_->on_step_end({program_->sites + stop.first_site, stop.site_count}, bunch.first, bunch.end);
  if (static_cast<Wait>(stop.wait) == Wait::Poll && stop.site_count > 0)
    watching_place_ = observer_->place_of(stop.first_site);
}

void SteppedThreads::run_rows(const CompiledStop& stop, uint32_t first, uint32_t end) {
  const uint32_t row = first < shape_.x ? 0 : first / shape_.x;
  uint32_t y = row == 0 ? 0 : row % shape_.y, z = row == 0 ? 0 : row / shape_.y;
  for (uint32_t start = row * shape_.x; start < end; start += shape_.x) {
    const uint32_t first_x = std::max(first, start) - start, end_x = std::min(end - start, shape_.x);
    if (observer_) {
      run_observed(stop.checked, first_x, end_x, y, z, start);
    } else {
      stop.plain(frame(), closure_, nullptr, first_x, end_x, y, z, start);
    }
    if (++y == shape_.y) y = 0, ++z;
  }
}

void SteppedThreads::run_observed(Step step, uint32_t first_x, uint32_t end_x, uint32_t y, uint32_t z,
                                  uint32_t row) {
  const auto run = [&] { step(frame(), closure_, observer_, first_x, end_x, y, z, row); };
  if (observer_->watch_row(row + first_x, end_x - first_x, run)) return;
  for (uint32_t x = first_x; x < end_x; ++x) run_observed(step, x, x + 1, y, z, row);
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
