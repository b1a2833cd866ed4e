#include "check/touch.h"

#include <fmt/format.h>

namespace belay {

std::string describe_bytes(Space space, Extent bytes, const std::byte* base) {
  const bool is_global = space == Space::Global;
  const int64_t begin = is_global ? bytes.begin - base : local_offset(bytes.begin);
  return fmt::format("{}[{}, {})", is_global ? "GM" : name_of(space), begin, begin + int64_t(bytes.size()));
}

Wording wording_of(Effect effect) {
  constexpr Wording kWordings[] = {{"reads", "reading", "read"},
                                   {"writes", "writing", "write"},
                                   {"atomically updates", "updating", "atomic update"}};
  return kWordings[static_cast<int>(effect)];
}

}  // namespace belay
