#include "belay/instructions/system.h"

#include <array>
#include <chrono>

#include "device/core.h"

namespace belay {
namespace {

struct Workspace {
  uint8_t* system;
};

struct SharedScalarBuffer {
  alignas(kBlockBytes) std::array<std::byte, 3 * 1024> bytes;
};

}  // namespace

uint8_t*& system_workspace(const Call& call) { return call.core->state<Workspace>().system; }

void reset_registers(const Call& call) { call.core->reset_registers(); }

int64_t system_cycle(const Call& call) {
  const std::chrono::nanoseconds now = std::chrono::steady_clock::now().time_since_epoch();
  const int64_t nanoseconds_per_tick = call.core->chip().arch == Arch::Dav3510 ? 1 : 20;
  return now.count() / nanoseconds_per_tick;
}

void* shared_scalar_buffer(const Call& call) {
  Core* cube = call.core->sibling(CoreKind::Cube);
  return (cube ? cube : call.core)->state<SharedScalarBuffer>().bytes.data();
}

void enter_vector_function(const Call& call) {
  call.core->settle();
  call.core->finish(Pipe::V);
}

void report_bad_parameter(const Call& call, const char* problem) { require(call, false, "{}", problem); }

void abort_unsupported(const Call& call, const char* feature) {
  abort_launch(call, Rule::Unsupported, "Belay lacks {}", feature);
}

void abort_uninitialised_buffer(const Call& call) {
  abort_launch(call, Rule::QueueMisuse, "the buffer has no memory: InitBuffer was not called for it");
}

}  // namespace belay
