#include "device/fault.h"

#include "device/core.h"
#include "device/scheduler.h"

namespace belay {

const char* name_of(Rule rule) {
  constexpr const char* kNames[] = {"out-of-bounds", "capacity",      "misaligned", "bad-parameter",
                                    "partial-block", "uninitialized", "pipe-race",  "core-race",
                                    "thread-race",   "unpaired-flag", "deadlock",   "queue-misuse",
                                    "trap",          "unsupported"};
  return kNames[static_cast<int>(rule)];
}

Fault fault_in(const Call& call, Rule rule, Severity severity, fmt::string_view format,
               fmt::format_args args) {
  return {rule, severity, call.site, fmt::format("{}: {}", call.api, fmt::vformat(format, args))};
}

void report(Core& core, const Fault& fault) {
  for (LaunchObserver* observer : core.launch().observers) observer->on_fault(core, fault);
}

void abort_launch(Core& core, Fault&& fault) {
  // The stack is dropped without unwinding, so the text moves into a temporary that is freed here.
  report(core, Fault(std::move(fault)));
  core.scheduler_->abandon();
  for (;;) core.fiber_.suspend();
}

void report_out_of_range(const Call& call, const char* parameter, int64_t value, int64_t low, int64_t high) {
  require(call, false, "{} is {}, outside [{}, {}]", parameter, value, low, high);
}

}  // namespace belay
