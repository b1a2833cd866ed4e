#include "collective/label.h"

#include <algorithm>

#include "support/error.h"

namespace belay {
namespace {

constexpr std::string_view kReductions[] = {"sum", "prod", "max", "min"};

}  // namespace

Reduction reduction_named(std::string_view name) {
  const auto* found = std::ranges::find(kReductions, name);
  if (found == std::end(kReductions))
    throw Error("the reduction is '{}', and must be sum, prod, max or min", name);
  return static_cast<Reduction>(found - kReductions);
}

std::string describe(const Label& label) {
  constexpr const char* kOperations[] = {"Barrier",       "Broadcast",      "Reduce",    "AllReduce",
                                         "ReduceScatter", "Scatter",        "AllGather", "AllToAll",
                                         "Send/Receive",  "a remote access"};

  std::string text = kOperations[static_cast<int>(label.operation)];
  if (label.operation == Operation::Barrier || label.operation == Operation::RemoteAccess) return text;
  if (label.reduction != Reduction::None)
    text += fmt::format(" ({})", kReductions[static_cast<int>(label.reduction)]);
  text += " of ";
  if (label.count != Label::kUneven) text += fmt::format("{} ", label.count);
  text += name_of(label.type);
  return label.root < 0 ? text : fmt::format("{} with root {}", text, label.root);
}

}  // namespace belay
