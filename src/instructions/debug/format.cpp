#include "instructions/debug/format.h"

#include <fmt/printf.h>

#include <optional>
#include <string_view>

namespace belay {
namespace {

// `options` is the percent sign with the flags, width and precision.
std::optional<std::string> convert(const std::string& options, char conversion,
                                   const PrintArgument& argument) {
  const auto is = [&](std::string_view group) { return group.find(conversion) != group.npos; };
  const auto text = [&](auto value) { return fmt::sprintf(options + conversion, value); };
  if (is("fFeEgGaA")) return text(argument.is_real ? argument.real : double(argument.integer));
  if (argument.is_real) return is("diuxXo") ? std::optional(fmt::format("{}", argument.real)) : std::nullopt;
  if (is("di")) return fmt::sprintf(options + "lld", argument.integer);
  if (is("uxXo"))
    return argument.bytes > 4 ? text(uint64_t(argument.integer)) : text(uint32_t(argument.integer));
  if (is("c")) return text(char(argument.integer));
  if (is("p")) return fmt::format("{:#x}", uint64_t(argument.integer));
  if (!is("s") || !argument.is_pointer) return std::nullopt;
  return text(argument.integer ? reinterpret_cast<const char*>(argument.integer) : "(null)");
}

}  // namespace

std::string to_text(const Message& message) {
  std::string text;
  std::string_view rest = message.format ? message.format : "";
  unsigned used = 0;
  for (size_t percent; (percent = rest.find('%')) != rest.npos;) {
    text += rest.substr(0, percent);
    rest.remove_prefix(percent);
    const size_t options = rest.find_first_not_of("-+ #.0123456789", 1);
    const size_t conversion = rest.find_first_not_of("hlLjzt", options);
    if (conversion == rest.npos) break;

    std::optional<std::string> converted;
    if (rest[conversion] == '%') {
      converted = "%";
    } else if (used < message.count) {
      try {
        converted =
            convert(std::string(rest.substr(0, options)), rest[conversion], message.arguments[used++]);
      } catch (const fmt::format_error&) {
        // Options in the wrong order: the conversion is left as written.
      }
    }
    text += converted.value_or(std::string(rest.substr(0, conversion + 1)));
    rest.remove_prefix(conversion + 1);
  }
  return text += rest;
}

}  // namespace belay
