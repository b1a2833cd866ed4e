#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "compiler/tokens.h"

namespace belay {

// The cores that each block of a kernel runs on, as source text: __mix__ may be given named constants.
struct CoreLayout {
  std::string cubes;
  std::string vectors;
};

// The layout that a KERNEL_TYPE_* name stands for.
std::optional<CoreLayout> layout_of_kernel_type(std::string_view name);

// The layout that the attribute here declares, if it is __vector__, __cube__ or __mix__.
std::optional<CoreLayout> layout_of_attribute(const Tokens& tokens, size_t at);

// The layout of a kernel that declares none, from the names that its translation unit uses.
CoreLayout infer_layout(const std::set<std::string_view>& names);

}  // namespace belay
