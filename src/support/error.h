#pragma once

#include <fmt/format.h>

#include <stdexcept>

namespace belay {

// A failure on the host side, worded for the user. Vendor-named entry points turn it into a status code.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::vformat(format.get(), fmt::make_format_args(args...))) {}
};

}  // namespace belay
