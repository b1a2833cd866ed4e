#include "operator/names.h"

#include <algorithm>

#include "support/error.h"

namespace belay {
namespace {

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }

}  // namespace

std::string snake_case(std::string_view type) {
  std::string words;
  for (size_t i = 0; i < type.size(); ++i) {
    const bool ends_acronym = i + 1 < type.size() && is_lower(type[i + 1]);
    if (i > 0 && is_upper(type[i]) && (!is_upper(type[i - 1]) || ends_acronym)) words += '_';
    words += type[i];
  }
  return lower_case(words);
}

std::string upper_case(std::string_view name) {
  std::string text(name);
  for (char& c : text) c = static_cast<char>(is_lower(c) ? c - 'a' + 'A' : c);
  return text;
}

std::string lower_case(std::string_view name) {
  std::string text(name);
  for (char& c : text) c = static_cast<char>(is_upper(c) ? c - 'A' + 'a' : c);
  return text;
}

std::string string_literal(std::string_view bytes) {
  std::string text = "\"";
  for (const unsigned char byte : bytes) {
    const bool is_itself = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != '?';
    text += is_itself ? std::string(1, static_cast<char>(byte)) : fmt::format("\\{:03o}", byte);
  }
  return text + '"';
}

std::string identifier(std::string_view noun, const ge::AscendString& name) {
  std::string text(name.GetString(), name.GetLength());
  const auto is_allowed = [](char c) { return is_upper(c) || is_lower(c) || is_digit(c) || c == '_'; };
  if (text.empty() || is_digit(text[0]) || !std::ranges::all_of(text, is_allowed)) {
    throw Error("the {} {:?} must be made of letters, digits and underscores", noun, text);
  }
  return text;
}

}  // namespace belay
