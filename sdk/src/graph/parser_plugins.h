#pragma once

#include "register/register.h"

namespace belay {

// Loads the plugins of the installed packages. Those that were loaded first take precedence.
void load_parser_plugins(domi::FrameworkType framework);

// Null if none is loaded. The result lasts as long as the process.
const ParserPlugin* find_parser_plugin(domi::FrameworkType framework, const char* origin_type);

}  // namespace belay
