#pragma once

#include <span>
#include <string>
#include <vector>

namespace belay {

// A place in the user's source. Without debug information `line` is 0 and `file` names a binary and an
// offset.
struct SourceLocation {
  std::string file;
  unsigned line = 0;

  // "add.asc:41", with a path below the working folder made relative.
  std::string text() const;
  auto operator<=>(const SourceLocation&) const = default;
};

// The user's line for each return address: the innermost inlined frame that is not in the toolkit's headers.
// New addresses cost a run of llvm-symbolizer, so ask for many at once, and only with something to say.
std::vector<SourceLocation> locate(std::span<const void* const> return_addresses);

}  // namespace belay
