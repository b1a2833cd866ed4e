#include "trace/launch_tracer.h"

#include <algorithm>

#include "belay/support/arithmetic.h"
#include "device/core.h"

namespace belay {

void Usage::operator+=(const Usage& other) {
  instructions += other.instructions;
  global_bytes_read += other.global_bytes_read;
  global_bytes_written += other.global_bytes_written;
  std::ranges::transform(peak_local_bytes, other.peak_local_bytes, peak_local_bytes.begin(),
                         std::ranges::max);
  std::ranges::transform(busy, other.busy, busy.begin(), std::plus());
}

void LaunchTracer::Rounds::signal(const Sync& sync, Cycles time) {
  Round& round = open_[{sync.channel, sync.round}];
  round.time = std::max(round.time, time);
}

Cycles LaunchTracer::Rounds::wait(const Sync& sync) {
  Round& round = open_[{sync.channel, sync.round}];
  const Cycles time = round.time;
  if (++round.waits >= sync.waiters) open_.erase({sync.channel, sync.round});
  return time;
}

class LaunchTracer::CoreTracer final : public CoreObserver {
 public:
  CoreTracer(LaunchTracer& launch, Core& core)
      : launch_(launch), core_(core), timeline_(launch.timeline_.cores[core.id().index]) {
    timeline_.name = core.name();
  }

  // Also when the launch is abandoned: the timeline up to a deadlock is worth seeing.
  ~CoreTracer() override {
    timeline_.duration = std::ranges::max(free_at_);
    for (const Cycles busy : usage_.busy) timeline_.work += busy;
    for (int space = 0; space < kLocalSpaceCount; ++space) {
      usage_.peak_local_bytes[space] = std::ranges::count(used_blocks_[space], true) * kBlockBytes;
    }
    const std::lock_guard lock(launch_.mutex_);
    launch_.timeline_.usage += usage_;
    launch_.timeline_.omitted_spans += omitted_spans_;
  }

  bool on_instruction(const Instruction& instruction) override {
    free_at(Pipe::S) += CostModel::kIssueCycles;
    const Pipe pipe = instruction.pipe;
    Span span{instruction.call.api,
              instruction.call.site,
              ready_at(pipe),
              launch_.model_.duration(instruction),
              0,
              pipe,
              false};
    for (const Operand& operand : instruction) {
      span.bytes = std::max(span.bytes, count(operand));
      if (operand.is_written()) last_writes_[static_cast<int>(pipe)] = {operand.extent(), span.end()};
    }
    ++usage_.instructions;
    work(span);
    return true;
  }

  bool on_scalar_access(const Call& call, const Region& region, uint32_t bytes, Access access) override {
    const Operand operand{"", access == Access::Write ? access : Access::Read, 1, region,
                          Footprint::dense(bytes)};
    // Stands for the flags that the compiler inserts.
    for (const Write& write : last_writes_) {
      if (write.bytes.overlaps(operand.extent())) wait_until(call, Pipe::S, write.end);
    }
    work({call.api, call.site, free_at(Pipe::S), CostModel::kIssueCycles, count(operand), Pipe::S, false});
    return true;
  }

  void on_signal(const Sync& sync) override {
    const std::unique_lock lock = lock_for(sync);
    rounds_for(sync).signal(sync, ready_at(sync.pipe));
  }

  void on_wait(const Sync& sync) override {
    const std::unique_lock lock = lock_for(sync);
    wait_until(sync.call, sync.pipe, rounds_for(sync).wait(sync));
  }

  void on_full_barrier(const Call& call) override { wait_until(call, Pipe::S, std::ranges::max(free_at_)); }

  void on_reserve(const Call&, const Region& region, const char*) override {
    mark_used(region.space, region.bounds);
  }

 private:
  struct Write {
    Extent bytes;
    Cycles end = 0;
  };

  Cycles& free_at(Pipe pipe) { return free_at_[static_cast<int>(pipe)]; }
  // Nothing starts before the scalar pipe has issued it.
  Cycles ready_at(Pipe pipe) { return std::max(free_at(pipe), free_at(Pipe::S)); }

  Rounds& rounds_for(const Sync& sync) { return sync.crosses_cores ? launch_.cross_core_rounds_ : rounds_; }
  std::unique_lock<std::mutex> lock_for(const Sync& sync) {
    return sync.crosses_cores ? std::unique_lock(launch_.mutex_) : std::unique_lock<std::mutex>();
  }

  void mark_used(Space space, Extent bytes) {
    if (!core_.memory(space).contains(bytes) || bytes.size() == 0) return;
    std::vector<bool>& used = used_blocks_[static_cast<int>(space)];
    used.resize(core_.chip().bytes_in(space) / kBlockBytes);
    const uint64_t offset = local_offset(bytes.begin);
    std::fill(used.begin() + offset / kBlockBytes,
              used.begin() + ceil_div(offset + bytes.size(), kBlockBytes), true);
  }

  uint64_t count(const Operand& operand) {
    const uint64_t bytes = touched_bytes(operand.footprint);
    if (operand.region.space == Space::Global) {
      (operand.is_written() ? usage_.global_bytes_written : usage_.global_bytes_read) += bytes;
    } else {
      operand.footprint.for_each_range([&](int64_t offset, uint64_t size, uint64_t) {
        mark_used(operand.region.space, {operand.data() + offset, operand.data() + offset + size});
      });
    }
    return bytes;
  }

  void work(const Span& span) {
    usage_.busy[static_cast<int>(span.pipe)] += span.duration;
    add(span);
  }

  void wait_until(const Call& call, Pipe pipe, Cycles time) {
    const Cycles start = ready_at(pipe);
    if (time > start) add({call.api, call.site, start, time - start, 0, pipe, true});
  }

  void add(const Span& span) {
    free_at(span.pipe) = span.end();
    std::vector<Span>& spans = timeline_.spans;
    // A loop of scalar accesses is one span.
    if (Span* last = spans.empty() ? nullptr : &spans.back(); last && span.pipe == Pipe::S &&
                                                              last->pipe == Pipe::S && !span.is_wait &&
                                                              !last->is_wait && last->end() == span.start) {
      last->duration += span.duration;
      last->bytes += span.bytes;
    } else if (core_.id().index < launch_.traced_cores_ && spans.size() < launch_.spans_per_core_) {
      spans.push_back(span);
    } else {
      ++omitted_spans_;
    }
  }

  LaunchTracer& launch_;
  Core& core_;
  CoreTimeline& timeline_;
  Usage usage_;
  uint64_t omitted_spans_ = 0;
  Rounds rounds_;
  std::array<Cycles, kPipeCount> free_at_{};
  std::array<Write, kPipeCount> last_writes_;
  std::array<std::vector<bool>, kLocalSpaceCount> used_blocks_;
};

LaunchTracer::LaunchTracer(const Launch& launch, uint64_t most_spans)
    : model_(launch),
      cores_per_block_(launch.cores_per_block()),
      cubes_per_block_(launch.kernel.cubes_per_block) {
  // A few cores shown at length say more than a glimpse of each.
  constexpr uint64_t kFewestSpansPerCore = 64;
  traced_cores_ = std::min(launch.core_count(), most_spans / kFewestSpansPerCore);
  spans_per_core_ = most_spans / std::max<uint64_t>(traced_cores_, 1);
  timeline_.kernel = launch.kernel.name;
  timeline_.places = launch.block_capacity() * cores_per_block_;
  timeline_.cores.resize(launch.core_count());
}

std::unique_ptr<CoreObserver> LaunchTracer::watch(Core& core) {
  return std::make_unique<CoreTracer>(*this, core);
}

void LaunchTracer::on_finish() {
  std::vector<CoreTimeline>& cores = timeline_.cores;
  std::vector<Cycles> work(std::min<size_t>(cores.size(), timeline_.places));
  for (size_t index = 0; index < cores.size(); ++index) {
    if (index >= timeline_.places) {
      const size_t earlier_block = index - timeline_.places - index % cores_per_block_;
      for (const CoreTimeline& earlier : std::span(cores).subspan(earlier_block, cores_per_block_)) {
        cores[index].start = std::max(cores[index].start, earlier.start + earlier.duration);
      }
    }
    timeline_.duration = std::max(timeline_.duration, cores[index].start + cores[index].duration);
    work[index % timeline_.places] += cores[index].work;
  }
  for (const bool of_cubes : {true, false}) {
    Cycles total = 0, most = 0, count = 0;
    for (size_t place = 0; place < work.size(); ++place) {
      if ((place % cores_per_block_ < cubes_per_block_) != of_cubes) continue;
      total += work[place];
      most = std::max(most, work[place]);
      ++count;
    }
    if (most > 0) timeline_.balance = std::min(timeline_.balance, double(total) / double(count * most));
  }
}

}  // namespace belay
