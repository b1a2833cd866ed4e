#include "check/core_checker.h"

#include "check/definedness.h"
#include "check/global_accesses.h"
#include "check/padded_rows.h"
#include "check/pipe_races.h"
#include "check/pointer_checker.h"
#include "check/threads/access_checker.h"

namespace belay {
namespace {

// What the checks remember of a core. Each thread passes these from core to core, with their memory.
struct Shadow {
  OperandRules rules;
  Definedness definedness;
  PaddedRows padded_rows;
  PipeRaces pipe_races;
  GlobalAccesses global_accesses;
  simt::AccessChecker threads;
  std::vector<Touch> touches;
};

thread_local std::vector<std::unique_ptr<Shadow>> spare_shadows;

std::unique_ptr<Shadow> take_shadow() {
  if (spare_shadows.empty()) return std::make_unique<Shadow>();
  auto shadow = std::move(spare_shadows.back());
  spare_shadows.pop_back();
  return shadow;
}

class CoreChecker final : public CoreObserver {
 public:
  CoreChecker(Core& core, CoreRaces& races, HostMemory host_memory, bool is_traced)
      : pointers_(core, shadow_->rules), has_peers_(core.launch().core_count() > 1) {
    shadow_->rules.reset(host_memory);
    shadow_->definedness.reset();
    shadow_->threads.set_traced(is_traced);
    shadow_->padded_rows.reset();
    shadow_->pipe_races.reset(core);
    shadow_->global_accesses.reset(core, races, order());
    if (Core* cube = core.sibling(CoreKind::Cube)) {
      if (cube == &core) cube->state<Definedness*>() = definedness_;
      definedness_ = cube->state<Definedness*>();
    }
  }

  ~CoreChecker() override { spare_shadows.push_back(std::move(shadow_)); }

  bool on_instruction(const Instruction& instruction) override;

  bool on_dense_instruction(const DenseInstruction& dense) override {
    const bool is_plain = dense.source_count == 2   ? pass_plainly<Pipe::V, 2>(dense)
                          : dense.source_count == 1 ? pass_plainly<Pipe::V, 1>(dense)
                                                    : pass_plainly<Pipe::V, 0>(dense);
    return is_plain || CoreObserver::on_dense_instruction(dense);
  }

  bool on_dense_load(const Call& call, const Region& local, const Region& global, uint64_t bytes) override {
    return pass_plainly<Pipe::MTE2, 1>(DenseInstruction::copy(call, Pipe::MTE2, local, global, bytes)) ||
           CoreObserver::on_dense_load(call, local, global, bytes);
  }

  bool on_dense_store(const Call& call, const Region& global, const Region& local, uint64_t bytes) override {
    return pass_plainly<Pipe::MTE3, 1>(DenseInstruction::copy(call, Pipe::MTE3, global, local, bytes)) ||
           CoreObserver::on_dense_store(call, global, local, bytes);
  }

  bool on_scalar_access(const Call& call, const Region& region, uint32_t bytes, Access access) override {
    const Extent extent{region.data, region.data + bytes};
    const Shortcut* shortcut = find_shortcut(call, region);
    if (shortcut && shortcut->access == access && shortcut->limits.contains(extent) &&
        take(*shortcut, region, extent)) [[likely]]
      return true;
    return check_scalar(call, region, bytes, access);
  }

  void on_signal(const Sync& sync) override {
    if (!sync.crosses_cores) return on_own_signal(sync.call, sync.pipe, sync.channel, sync.round);
    shortcut_count_ = 0;
    shadow_->global_accesses.signal(sync);
  }

  void on_wait(const Sync& sync) override {
    if (!sync.crosses_cores) return on_own_wait(sync.call, sync.pipe, sync.channel, sync.round);
    shortcut_count_ = 0;
    shadow_->global_accesses.wait(sync);
  }

  void on_own_signal(const Call&, Pipe pipe, uint32_t channel, uint32_t) override {
    shortcut_count_ = 0;
    order().signal(pipe, channel);
  }

  void on_own_wait(const Call&, Pipe pipe, uint32_t channel, uint32_t) override {
    shortcut_count_ = 0;
    order().wait(pipe, channel);
  }

  void on_pipe_barrier(const Call&, Pipe pipe) override { order().order(pipe, pipe); }

  void on_full_barrier(const Call&) override {
    shortcut_count_ = 0;
    shadow_->pipe_races.full_barrier();
  }

  void on_cache_flush(const Call&) override {
    shortcut_count_ = 0;
    shadow_->global_accesses.note_cache_flush();
  }

  void on_polling() override {
    shortcut_count_ = 0;
    shadow_->global_accesses.note_polling();
  }

  void on_reserve(const Call& call, const Region& region, const char* kind) override {
    shadow_->rules.note_reservation(call, region, kind);
  }

  void on_expose(const Call&, const Region& region) override {
    if (region.space != Space::Global) definedness_->expose(region.bounds);
  }

  simt::ThreadObserver* watch_threads() override { return &shadow_->threads; }

  void on_return() override { shadow_->global_accesses.finish(); }

 private:
  // Lets a loop of GetValue or SetValue skip most checks: until the core does something else, this line's
  // accesses within `limits` are in bounds and race with no pipe.
  struct Shortcut {
    const void* site;
    const std::byte* owner;
    Extent limits;
    Series* series;  // For global memory, if there are other cores.
    Access access;
  };

  PipeOrder& order() { return shadow_->pipe_races.order(); }

  Shortcut* find_shortcut(const Call& call, const Region& region) {
    for (Shortcut& shortcut : std::span(shortcuts_.data(), shortcut_count_)) {
      if (shortcut.site == call.site && shortcut.owner == region.bounds.begin) return &shortcut;
    }
    return nullptr;
  }

  // Does what is left to do, unless the access needs a report.
  bool take(const Shortcut& shortcut, const Region& region, Extent extent) {
    if (region.space == Space::Global) {
      if (shortcut.access == Access::Read && is_unwritten_word(extent.begin)) return false;
      if (shortcut.series) GlobalAccesses::add_next(*shortcut.series, extent);
      return true;
    }
    if (!region.bounds.contains(extent)) return false;
    if (shortcut.access == Access::Read) return definedness_->is_defined(extent);
    shortcut.access == Access::Write ? definedness_->define(extent) : definedness_->expose(extent);
    return true;
  }

  // Follows an instruction in which no rule sees anything to look into, and returns whether it was one.
  template <Pipe kPipe, unsigned kSources>
  __attribute__((always_inline)) bool pass_plainly(const DenseInstruction& dense);

  __attribute__((noinline)) bool check_scalar(const Call& call, const Region& region, uint32_t bytes,
                                              Access access);
  void open_shortcut(const Call& call, const Operand& operand, Access access, Series* series);

  std::unique_ptr<Shadow> shadow_ = take_shadow();
  Definedness* definedness_ = &shadow_->definedness;
  PointerChecker pointers_;
  const bool has_peers_;
  Extent last_copy_in_;
  size_t shortcut_count_ = 0;
  std::array<Shortcut, 16> shortcuts_;
};

bool CoreChecker::on_instruction(const Instruction& instruction) {
  shortcut_count_ = 0;
  last_copy_in_ = {};
  if (shadow_->touches.size() < instruction.operand_count) shadow_->touches.resize(instruction.operand_count);
  Touch* const room = shadow_->touches.data();
  size_t count = 0;
  bool is_sound = true;
  for (const Operand& operand : instruction) {
    Touch& touch = room[count];
    touch.describe(operand);
    if (touch.hull.size() == 0) continue;
    is_sound &= shadow_->rules.admit(instruction.call, touch);
    ++count;
  }
  const std::span<const Touch> touches(room, count);
  if (!is_sound || (instruction.pipe == Pipe::V && !admit_overlap(instruction, touches))) return false;

  shadow_->pipe_races.check_instruction(instruction, touches);
  definedness_->follow(instruction, touches, shadow_->rules);
  shadow_->padded_rows.follow(instruction, touches);
  if (!has_peers_) return true;
  for (const Touch& touch : touches) {
    if (touch.is_global) {
      shadow_->global_accesses.add_instruction(instruction, touch);
    } else if (instruction.pipe == Pipe::MTE2) {
      last_copy_in_ = touch.hull;
    }
  }
  return true;
}

// The steps of on_instruction, compiled for one shape. Nothing is recorded until nothing can go wrong.
template <Pipe kPipe, unsigned kSources>
inline bool CoreChecker::pass_plainly(const DenseInstruction& dense) {
  constexpr bool kLoads = kPipe == Pipe::MTE2, kStores = kPipe == Pipe::MTE3;
  Shadow& shadow = *shadow_;
  shortcut_count_ = 0;
  last_copy_in_ = {};
  if (!shadow.padded_rows.is_empty()) return false;
  shadow.pipe_races.start(dense.call, kPipe);
  const auto is_plain = [&](const DenseInstruction::Stretch& stretch,
                            Touch& touch) __attribute__((always_inline)) {
    return shadow.rules.is_plainly_sound(*stretch.region, touch) && shadow.pipe_races.is_quiet(kPipe, touch);
  };
  Touch to(dense.destination.bytes, kStores, Effect::Write);
  if (!is_plain(dense.destination, to)) return false;
  std::array<Touch, kSources> sources;
#pragma unroll
  for (unsigned i = 0; i < kSources; ++i) {
    Touch& from = sources[i] = Touch(dense.sources[i].bytes, kLoads, Effect::Read);
    if (!is_plain(dense.sources[i], from)) return false;
    if (kPipe == Pipe::V && to.hull.overlaps(from.hull) && to.hull != from.hull) return false;
    if (!(kLoads ? definedness_->is_written(from.hull, from.allocation)
                 : definedness_->is_tile_defined(from.hull)))
      return false;
  }

  shadow.pipe_races.record(dense.call, kPipe, to);
#pragma unroll
  for (unsigned i = 0; i < kSources; ++i) shadow.pipe_races.record(dense.call, kPipe, sources[i]);
  if (!kStores) definedness_->define_tile(to.hull);
  if constexpr (kLoads || kStores) {
    if (!has_peers_) return true;
    shadow.global_accesses.add_copy(dense.call, kPipe, kStores ? to : sources[0]);
    if (kLoads) last_copy_in_ = to.hull;
  }
  return true;
}

// Access::Update stands for a reference, which may be read or written. To call it a read of bytes that
// are written raises no false error.
bool CoreChecker::check_scalar(const Call& call, const Region& region, uint32_t bytes, Access access) {
  const Operand operand{"", access == Access::Write ? access : Access::Read, 1, region,
                        Footprint::dense(bytes)};
  Touch touch(operand);
  if (!shadow_->rules.admit(call, touch)) return false;
  shadow_->pipe_races.check_scalar(call, touch);
  if (access == Access::Read) definedness_->check_scalar_read(call, touch, shadow_->rules);

  Series* series = nullptr;
  if (!touch.is_global) {
    if (access == Access::Write) definedness_->define(touch.hull);
    if (access == Access::Update) definedness_->expose(touch.hull);
    if (access != Access::Write && std::exchange(last_copy_in_, {}).overlaps(touch.hull)) {
      shadow_->global_accesses.note_copy_inspected();
    }
  } else if (has_peers_) {
    const size_t series_before = shadow_->global_accesses.series_count();
    series = &shadow_->global_accesses.add_scalar(call, touch);
    if (shadow_->global_accesses.series_count() != series_before) shortcut_count_ = 0;
  }
  open_shortcut(call, operand, access, series);
  return true;
}

// A line's first access since the last instruction only leaves its mark: most are not in a loop.
void CoreChecker::open_shortcut(const Call& call, const Operand& operand, Access access, Series* series) {
  Shortcut* shortcut = find_shortcut(call, operand.region);
  if (!shortcut) {
    if (shortcut_count_ == shortcuts_.size()) return;
    shortcuts_[shortcut_count_++] = {call.site, operand.region.bounds.begin, {}, series, access};
    return;
  }
  Touch whole(operand);
  whole.hull = shadow_->rules.limits(operand.region, operand.access);
  if (!shadow_->pipe_races.is_quiet_for_scalars(whole)) return;
  *shortcut = {call.site, shortcut->owner, whole.hull, series, access};
}

}  // namespace

std::unique_ptr<CoreObserver> make_core_checker(Core& core, CoreRaces& races, HostMemory host_memory,
                                                bool is_traced) {
  return std::make_unique<CoreChecker>(core, races, host_memory, is_traced);
}

}  // namespace belay
