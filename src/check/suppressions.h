#pragma once

#include <filesystem>

#include "check/report.h"

namespace belay {

// Findings that the user has looked at and accepted. The format is in docs/checks.md.
class Suppressions {
 public:
  // Each throws an Error that says which entry is wrong, and how.
  static Suppressions parse(const std::string& text);
  static Suppressions load(const std::filesystem::path& file);

  bool cover(const Finding& finding) const;

 private:
  struct Entry {
    Rule rule;
    std::string file;  // A glob for the end of the path.
    unsigned line;     // 0 for any.

    bool matches(const SourceLocation& place) const;
  };

  std::vector<Entry> entries_;
};

}  // namespace belay
