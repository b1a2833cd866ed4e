#include "collective/label.h"

#include <fmt/format.h>

namespace belay {

std::string describe(const Label& label) {
  constexpr const char* kOperations[] = {"Barrier",       "Broadcast",      "Reduce",    "AllReduce",
                                         "ReduceScatter", "Scatter",        "AllGather", "AllToAll",
                                         "Send/Receive",  "a remote access"};
  constexpr const char* kReductions[] = {" (sum)", " (prod)", " (max)", " (min)", ""};
  std::string text = kOperations[static_cast<int>(label.operation)];
  if (label.operation == Operation::Barrier || label.operation == Operation::RemoteAccess) return text;
  text += fmt::format("{} of ", kReductions[static_cast<int>(label.reduction)]);
  if (label.count != Label::kUneven) text += fmt::format("{} ", label.count);
  text += name_of(label.type);
  return label.root < 0 ? text : fmt::format("{} with root {}", text, label.root);
}

}  // namespace belay
