#pragma once

#include <functional>
#include <string>

namespace belay::bench {

// Times two ways of doing one job in alternating turns, and prints a table row with both medians and how
// many times faster Belay is. A label that does not contain the program's argument is skipped.
void compare(const std::string& label, const std::function<void()>& baseline,
             const std::function<void()>& belay);

// Whether the program's argument asks for the row.
bool is_selected(const std::string& label);

// Registers a function for main() to call: `const Suite suite([] { compare(...); });`
struct Suite {
  explicit Suite(void (*run)());
};

}  // namespace belay::bench
