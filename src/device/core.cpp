#include "device/core.h"

#include "device/observer_pair.h"
#include "device/scheduler.h"
#include "support/settings.h"

namespace belay {

__thread ThisCore this_core;
__thread int64_t block_idx;
__thread int64_t block_num;
__thread Dim3 blockIdx;
__thread Dim3 gridDim;

namespace {

constexpr size_t kExposuresKept = 32;

}  // namespace

const char* Core::kind_name() const {
  const bool mixed = launch_->kernel.cubes_per_block > 0 && launch_->kernel.vectors_per_block > 0;
  return !mixed ? "core" : id_.kind == CoreKind::Cube ? "cube core" : "vector core";
}

std::string Core::name() const { return fmt::format("{} {}", kind_name(), block_index()); }

uint32_t Core::block_index() const {
  return id_.kind == CoreKind::Cube ? id_.block
                                    : id_.block * launch_->kernel.vectors_per_block + id_.sub_block;
}

Core* Core::sibling(CoreKind kind, uint32_t sub_block) const {
  const Kernel& kernel = launch_->kernel;
  if (kind == CoreKind::Cube) return kernel.cubes_per_block > 0 ? block_[0] : nullptr;
  return sub_block < kernel.vectors_per_block ? block_[kernel.cubes_per_block + sub_block] : nullptr;
}

void Core::start(Scheduler& scheduler, Loan& loan, uint32_t block_number, uint32_t place,
                 Core* const* block) {
  const Launch& launch = scheduler.launch();
  const bool is_cube = place < launch.kernel.cubes_per_block;
  id_ = {block_number * launch.cores_per_block() + place, block_number,
         is_cube ? 0 : place - launch.kernel.cubes_per_block, is_cube ? CoreKind::Cube : CoreKind::Vector};
  scheduler_ = &scheduler;
  launch_ = &launch;
  chip_ = launch.chip;
  chip_.local_bytes = chip_.local_bytes.with_more_ub(launch.kernel.extra_ub_kibibytes);
  block_ = block;
  memories_.refresh(chip_, id_.kind);
  // The 950's cube and vector cores write each other's memories, unseen by each other's deferred copies.
  const bool shares_memory = launch.chip.arch == Arch::Dav3510 && launch.cores_per_block() > 1;
  deferred_.restart(settings().defer_copies && !shares_memory, loan);
  if (shares_memory) memories_.note_write(memory(is_cube ? Space::L1 : Space::UB));
  for (LaunchObserver* observer : launch.observers) {
    if (auto watcher = observer->watch(*this))
      observer_ = observer_ ? std::make_unique<ObserverPair>(std::move(observer_), std::move(watcher))
                            : std::move(watcher);
  }
  fiber_.reset([](void* self) { static_cast<Core*>(self)->run(); }, this);
}

void Core::run() {
  const Kernel& kernel = launch_->kernel;
  std::string failure;
  try {
    (id_.kind == CoreKind::Cube ? kernel.cube_entry : kernel.vector_entry)(launch_->arguments);
    finish_all_pipes();
    deferred_.publish_streamed();
    for (auto action = return_actions_.rbegin(); action != return_actions_.rend(); ++action) (*action)();
    notify(&CoreObserver::on_return);
    return;
  } catch (const std::exception& error) {
    failure = error.what();
  }
  abort_launch(*this, {Rule::Trap, Severity::Error, nullptr, std::move(failure)});
}

void Core::resume() {
  const uint32_t sub_blocks = id_.kind == CoreKind::Cube ? 1 : launch_->kernel.vectors_per_block;
  this_core = {
      this, composite_ ? nullptr : this, &chip(), memories_.base(), block_index(), id_.sub_block, sub_blocks};
  block_idx = id_.block;
  block_num = launch_->grid.blocks;
  if (const Extent3 grid = launch_->grid.simt_blocks; grid.x != 0) {
    gridDim = {grid.x, grid.y, grid.z};
    blockIdx = {id_.block % grid.x, id_.block / grid.x % grid.y, id_.block / grid.x / grid.y};
  } else {
    gridDim = launch_->grid.blocks * sub_blocks;
    blockIdx = {block_index(), 0, 0};
  }
  fiber_.resume();
  this_core.core = this_core.direct_caller = nullptr;
}

void Core::clear() {
  observer_.reset();
  return_actions_.clear();
  pipes_.clear();
  states_.clear();
  registers_.clear();
  polls_ = {};
  channel_count_ = 0;
  composite_ = nullptr;
  pause_ = nullptr;
  unsettled_ = nullptr;
  exposed_.clear();
}

void* Core::with_shared_states(FunctionRef<void*(StateTable&)> use) {
  return scheduler_->with_shared_states(use);
}

void Core::watch_for_polling(const Instruction& instruction) {
  for (const Operand& operand : instruction) {
    if (operand.region.space == Space::Global)
      note_global_access(instruction.call, operand.access, operand.region.data, operand.footprint.length);
  }
}

void Core::prepare(const Instruction& instruction) {
  deferred_.prepare(instruction);
  for (const Operand& operand : instruction) {
    if (operand.is_written() && operand.region.space != Space::Global) memories_.note_write(operand.extent());
  }
}

bool Core::admit_scalar(const Call& call, const Region& region, uint32_t bytes, Access access) {
  if (pipes_.any_stalled()) [[unlikely]]
    pipes_.advance();
  deferred_.flush();
  const Extent extent{region.data, region.data + bytes};
  if (region.space == Space::Global) {
    note_global_access(call, access, region.data, bytes);
  } else if (access != Access::Read) {
    memories_.note_write(extent);
  }
  if (!is_observed()) return true;
  settle();
  return observer_->on_scalar_access(call, region, bytes, access);
}

void Core::expose(const Call& call, const Region& region) {
  if (region.space != Space::Global) {
    // A tile that is put off whole cannot be written before its copy is made, which is noted then.
    const auto [part, source] = deferred_.whereabouts(region.bounds.begin, region.bounds);
    if (source == part.begin || !part.contains(region.bounds)) memories_.note_write(region.bounds);
  }
  notify(&CoreObserver::on_expose, call, region);
  if (region.space == Space::Global || !is_observed()) return;
  std::erase(exposed_, region.bounds);
  if (exposed_.size() == kExposuresKept) exposed_.erase(exposed_.begin());
  exposed_.push_back(region.bounds);
}

std::optional<Extent> Core::exposed_around(const std::byte* address) const {
  std::optional<Extent> found;
  for (const Extent tensor : exposed_) {
    if (tensor.begin <= address && address < tensor.end && (!found || tensor.end > found->end))
      found = tensor;
  }
  return found;
}

void Core::pause(Pause& reason) {
  deferred_.flush();
  pause_ = &reason;
  fiber_.suspend();
  pause_ = nullptr;
}

void Core::wait_until(const Call& call, FunctionRef<bool()> ready, FunctionRef<std::string()> describe) {
  const auto can_go_on = [&] { return ready() || pipes_.can_advance(); };
  Pause reason{Pause::Kind::Waiting, call.site, can_go_on, describe};
  for (pipes_.advance(); !ready(); pipes_.advance()) pause(reason);
}

bool Core::try_wait_until(FunctionRef<bool()> ready) {
  const auto can_go_on = [&] { return ready() || pipes_.can_advance(); };
  const auto describe = [] { return std::string(); };
  Pause reason{Pause::Kind::Trying, nullptr, can_go_on, describe};
  for (pipes_.advance(); !ready() && !reason.give_up; pipes_.advance()) pause(reason);
  return ready();
}

void Core::poll(const Call& call) {
  const auto never = [] { return false; };
  const auto describe = [] { return std::string("a value in global memory that nothing writes"); };
  Pause reason{Pause::Kind::Polling, call.site, never, describe};
  pause(reason);
  pipes_.advance();
}

void Core::wake_others() { scheduler_->announce_progress(); }

void Core::finish(Pipe pipe) {
  if (!pipes_.is_stalled(pipe)) return;
  const Call call = pipes_.blocker(pipe).call;
  wait_until(call, [&] { return !pipes_.is_stalled(pipe); }, [&] { return pipes_.blocker(pipe).what; });
}

void Core::finish_all_pipes() {
  while (pipes_.any_stalled()) finish(pipes_.first_stalled());
}

}  // namespace belay
