#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "belay/device/call.h"

namespace belay {

enum class Rule : uint8_t {
  OutOfBounds,
  Capacity,
  Misaligned,
  BadParameter,
  PartialBlock,
  Uninitialized,
  PipeRace,
  CoreRace,
  ThreadRace,
  UnpairedFlag,
  Deadlock,
  QueueMisuse,
  Trap,         // The kernel asserted, trapped or crashed.
  Unsupported,  // Legal on the card, and known to Belay only at run time as something it lacks.
};
const char* name_of(Rule rule);

// An error breaks a documented rule. What rests on a guess is a warning.
enum class Severity : uint8_t { Warning, Error };

struct Fault {
  struct Note {
    const void* site;
    std::string message;
  };

  Rule rule;
  Severity severity;
  const void* site;
  std::string message;
  std::vector<Note> notes = {};
  std::string advice = {};
};

// Tells the launch's observers. The core goes on.
void report(Core& core, const Fault& fault);
// Reports, then abandons the whole launch without unwinding: for faults after which nothing is meaningful.
[[noreturn]] void abort_launch(Core& core, Fault&& fault);

// A fault whose message starts with the API's name.
Fault fault_in(const Call& call, Rule rule, Severity severity, fmt::string_view format,
               fmt::format_args args);

template <class... Args>
__attribute__((cold, noinline)) void report(const Call& call, Rule rule, Severity severity,
                                            fmt::format_string<Args...> format, Args&&... args) {
  report(*call.core, fault_in(call, rule, severity, format.get(), fmt::make_format_args(args...)));
}

template <class... Args>
[[noreturn]] __attribute__((cold, noinline)) void abort_launch(const Call& call, Rule rule,
                                                               fmt::format_string<Args...> format,
                                                               Args&&... args) {
  abort_launch(*call.core,
               fault_in(call, rule, Severity::Error, format.get(), fmt::make_format_args(args...)));
}

// Reports a bad parameter unless `holds`, and returns it: `if (!require(...)) return;` skips the instruction.
template <class... Args>
bool require(const Call& call, bool holds, fmt::format_string<Args...> format, Args&&... args) {
  if (!holds) [[unlikely]]
    report(call, Rule::BadParameter, Severity::Error, format, std::forward<Args>(args)...);
  return holds;
}

__attribute__((cold)) void report_out_of_range(const Call& call, const char* parameter, int64_t value,
                                               int64_t low, int64_t high);

inline bool require_range(const Call& call, const char* parameter, int64_t value, int64_t low, int64_t high) {
  if (low <= value && value <= high) [[likely]]
    return true;
  report_out_of_range(call, parameter, value, low, high);
  return false;
}

}  // namespace belay
