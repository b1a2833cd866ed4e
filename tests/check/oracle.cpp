#include "check/oracle.h"

#include "device/global_memory.h"

namespace belay::testing {

class Oracle::Watcher : public CoreObserver {
 public:
  Watcher(Oracle& oracle, Core& core)
      : oracle_(oracle), core_(core), ub_(core.memory(Space::UB)), ub_written_(ub_.size()) {}

  bool on_instruction(const Instruction& instruction) override {
    for (const Operand& operand : instruction) {
      if (!is_sound(operand)) return false;
    }
    const size_t earlier = oracle_.uses_.size();
    ++started_[instruction.pipe];
    for (const Operand& operand : instruction) find_races(instruction.pipe, operand, earlier);
    follow_bytes(instruction);
    return true;
  }

  bool on_scalar_access(const Call& call, const Region& region, uint32_t bytes, Access access) override {
    Operand only{"", access, 1, region, Footprint::dense(bytes)};
    return on_instruction({call, Pipe::S, 1, &only, 1});
  }

  void on_signal(const Sync& sync) override { learn(round_of(sync), drained(sync.pipe)); }
  void on_wait(const Sync& sync) override { wait(sync.pipe, round_of(sync)); }
  void on_pipe_barrier(const Call&, Pipe pipe) override { wait(pipe, drained(pipe)); }
  void on_full_barrier(const Call&) override {
    for (int pipe = 0; pipe < kPipeCount; ++pipe) wait(Pipe::S, drained(Pipe(pipe)));
  }

 private:
  static void learn(Finished& into, const Finished& from) {
    for (const auto& [pipe, count] : from) into[pipe] = std::max(into[pipe], count);
  }

  Finished& round_of(const Sync& sync) {
    return oracle_.rounds_[{sync.crosses_cores ? -1 : int64_t{core_.id().index}, sync.channel, sync.round}];
  }

  Finished drained(Pipe pipe) {
    Finished finished = known_[pipe];
    finished[{core_.id().index, pipe}] = started_[pipe];
    return finished;
  }

  void wait(Pipe pipe, const Finished& finished) {
    for (int other = 0; other < kPipeCount; ++other) {
      if (pipe == Pipe::S || pipe == Pipe(other)) learn(known_[Pipe(other)], finished);
    }
  }

  bool is_sound(const Operand& operand) {
    Extent limits = operand.region.bounds;
    if (operand.region.space == Space::Global) {
      const Allocation allocation = *find_allocation(limits.begin);
      limits = allocation.extent;
      if (!operand.is_written()) limits.end = limits.begin + allocation.readable_bytes;
    }
    const bool fits = limits.contains(operand.extent());
    const bool is_aligned = reinterpret_cast<uintptr_t>(operand.region.data) % operand.alignment == 0;
    if (!fits || !is_aligned) oracle_.broken_.insert(fits ? Rule::Misaligned : Rule::OutOfBounds);
    return fits && is_aligned;
  }

  void find_races(Pipe pipe, const Operand& operand, size_t earlier) {
    Use use{{core_.id().index, pipe}, started_[pipe], operand.access, operand.region.space == Space::Global};
    operand.footprint.for_each_range([&](int64_t offset, uint64_t bytes, uint64_t) {
      use.ranges.push_back({operand.data() + offset, operand.data() + offset + bytes});
    });
    for (const Use& other : std::span(oracle_.uses_).first(earlier)) {
      const bool same_core = other.pipe.first == use.pipe.first;
      const bool in_order = pipe == Pipe::S || (pipe == Pipe::V && core_.launch().kernel.auto_sync);
      const bool commute =
          other.access == use.access && (use.access == Access::Read || use.access == Access::Atomic);
      if (commute || (!same_core && !use.is_global) || (other.pipe == use.pipe && in_order)) continue;
      if (known_[pipe][other.pipe] >= other.number) continue;
      for (const Extent mine : use.ranges) {
        for (const Extent theirs : other.ranges) {
          if (mine.overlaps(theirs)) oracle_.broken_.insert(same_core ? Rule::PipeRace : Rule::CoreRace);
        }
      }
    }
    oracle_.uses_.push_back(std::move(use));
  }

  char* written_flag(const std::byte* byte) {
    if (ub_.begin <= byte && byte < ub_.end) return &ub_written_[byte - ub_.begin];
    const Extent fresh = oracle_.fresh_;
    return fresh.begin <= byte && byte < fresh.end ? &oracle_.fresh_written_[byte - fresh.begin] : nullptr;
  }

  void follow_bytes(const Instruction& instruction) {
    const uint64_t lanes = std::max<uint64_t>(instruction.lanes, 1);
    std::vector<char> is_undefined(lanes);
    const auto for_each_byte = [&](const Operand& operand, const auto& visit) {
      operand.footprint.for_each_range([&](int64_t offset, uint64_t bytes, uint64_t position) {
        for (uint64_t i = 0; i < bytes; ++i) {
          visit(written_flag(operand.data() + offset + i),
                is_undefined[(position + i) * lanes / operand.footprint.length]);
        }
      });
    };
    for (const Operand& operand : instruction) {
      if (operand.is_read())
        for_each_byte(operand, [](char* written, char& lane) { lane |= written && !*written; });
    }
    bool escapes = instruction.pipe == Pipe::S && is_undefined[0];
    for (const Operand& operand : instruction) {
      if (!operand.is_written()) continue;
      for_each_byte(operand, [&](char* written, char lane) {
        if (written) *written = !lane;
        escapes |= lane && operand.region.space == Space::Global;
      });
    }
    if (escapes) oracle_.broken_.insert(Rule::Uninitialized);
  }

  Oracle& oracle_;
  Core& core_;
  Extent ub_;
  std::vector<char> ub_written_;
  std::map<Pipe, size_t> started_;
  std::map<Pipe, Finished> known_;
};

std::unique_ptr<CoreObserver> Oracle::watch(Core& core) { return std::make_unique<Watcher>(*this, core); }

// The device itself raises these. The checker's own faults come this way too, and must not count.
void Oracle::on_fault(const Core&, const Fault& fault) {
  if (fault.rule == Rule::Deadlock || fault.rule == Rule::UnpairedFlag) broken_.insert(fault.rule);
}

void Oracle::set_unwritten(Extent global) {
  fresh_ = global;
  fresh_written_.assign(global.size(), false);
}

}  // namespace belay::testing
