#include "trace/process_trace.h"

#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "support/error.h"
#include "support/files.h"
#include "support/settings.h"
#include "trace/trace.h"

namespace belay {
namespace {

struct ProcessTrace {
  std::filesystem::path file;
  pid_t process = getpid();
  std::mutex mutex;
  Trace trace;
};

std::atomic<ProcessTrace*> started_trace;
std::atomic<bool> program_wants_trace;

void start_process_trace(const std::string& name) {
  [[maybe_unused]] static const bool once = [&] {
    const std::filesystem::path file = output_path(name);
    write_file(file, Trace().to_json());
    started_trace = new ProcessTrace{file};
    return true;
  }();
}

bool environment_wants_trace() {
  static const bool wanted = [] {
    const auto name = environment_variable("BELAY_TRACE");
    if (name) start_process_trace(*name);
    return name.has_value();
  }();
  return wanted;
}

// Registered as the library loads, so that it runs after the streams have drained.
[[maybe_unused]] const int kExitHandler = std::atexit([] {
  ProcessTrace* own = started_trace;
  if (!own || own->process != getpid()) return;
  const std::lock_guard lock(own->mutex);
  try {
    write_file(own->file, own->trace.to_json());
    std::fprintf(stderr, "%sbelay: wrote %s; open it at https://ui.perfetto.dev\n",
                 own->trace.summary().c_str(), own->file.c_str());
  } catch (const Error& error) {
    std::fprintf(stderr, "belay: %s\n", error.what());
  }
});

}  // namespace

void trace_launches(const char* file) {
  if (file != nullptr && !environment_wants_trace()) start_process_trace(file);
  program_wants_trace = file != nullptr;
}

std::unique_ptr<LaunchTracer> start_trace(const Launch& launch) {
  if (!environment_wants_trace() && !program_wants_trace) return nullptr;
  ProcessTrace* const own = started_trace;
  const std::lock_guard lock(own->mutex);
  return std::make_unique<LaunchTracer>(launch, own->trace.allowance());
}

void finish_trace(const LaunchTracer& tracer) {
  ProcessTrace& own = *started_trace;
  const std::lock_guard lock(own.mutex);
  own.trace.add(tracer.timeline());
}

}  // namespace belay
