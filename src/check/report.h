#pragma once

#include <string>
#include <vector>

#include "check/launch_fault.h"
#include "support/source_location.h"

namespace belay {

// The status of a process that would have succeeded but for an error in a kernel.
constexpr int kErrorExitStatus = 66;

// A fault at a line of the user's source, standing for all its repeats.
struct Finding {
  struct Note {
    SourceLocation place;
    std::string message;
  };

  Rule rule;
  Severity severity;
  SourceLocation place;
  std::string message;
  std::vector<Note> notes;
  std::string advice;
  std::string kernel;
  std::string core;
  uint64_t cores;  // The most that met it in one launch.
  uint64_t count;

  // As a compiler words a diagnostic, so that editors can jump to it.
  std::string text() const;
};

// What a process, or a tree of them, has found.
struct Report {
  struct Counts {
    uint64_t launches = 0;
    uint64_t checked_launches = 0;
    uint64_t suppressed = 0;

    void operator+=(const Counts& more) {
      launches += more.launches;
      checked_launches += more.checked_launches;
      suppressed += more.suppressed;
    }
  };

  Counts counts;
  std::vector<Finding> findings;

  // Returns false if it was folded into an earlier one.
  bool add(const Finding& finding);
  size_t count(Severity severity) const;
  // "3 kernels checked: 1 error, 0 warnings"
  std::string summary() const;

  std::string to_json() const;
  // Throws an Error if the text is not a report of this version.
  static Report from_json(const std::string& text);
};

// Throws an Error that lists the rules if `name` is none of them.
Rule rule_named(const std::string& name);

}  // namespace belay
