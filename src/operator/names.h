#pragma once

// Names as generated code spells them.

#include <string>
#include <string_view>

#include "graph/ascend_string.h"

namespace ge {
// Lets fmt print it.
inline std::string_view format_as(const AscendString& text) { return text.GetString(); }
}  // namespace ge

namespace belay {

// "Conv2DCustom" gives "conv2_d_custom", and "GRUCell" gives "gru_cell".
std::string snake_case(std::string_view type);
std::string upper_case(std::string_view name);
std::string lower_case(std::string_view name);

// C++ for any bytes.
std::string string_literal(std::string_view bytes);

// Returns `name`. Throws an Error that calls it a `noun` unless it can be pasted into C++ as one identifier.
std::string identifier(std::string_view noun, const ge::AscendString& name);

}  // namespace belay
