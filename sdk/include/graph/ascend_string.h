#pragma once

#include <cstring>
#include <functional>
#include <string>
#include <vector>

#include "graph/types.h"

namespace ge {

// Text whose layout is the same under both of libstdc++'s string ABIs.
class AscendString {
 public:
  AscendString() = default;
  AscendString(const char_t* name) : AscendString(name, name ? std::strlen(name) : 0) {}
  AscendString(const char_t* name, size_t length);

  const char_t* GetString() const { return text_.empty() ? "" : text_.data(); }
  size_t GetLength() const { return text_.empty() ? 0 : text_.size() - 1; }
  size_t Find(const AscendString& ascend_string) const;
  size_t Hash() const;

  bool operator==(const AscendString& other) const { return text_ == other.text_; }
  bool operator!=(const AscendString& other) const { return text_ != other.text_; }
  bool operator<(const AscendString& other) const { return std::strcmp(GetString(), other.GetString()) < 0; }
  bool operator>(const AscendString& other) const { return other < *this; }
  bool operator<=(const AscendString& other) const { return !(other < *this); }
  bool operator>=(const AscendString& other) const { return !(*this < other); }

 private:
  std::vector<char> text_;  // Empty, or terminated.
};

}  // namespace ge

namespace std {
template <>
struct hash<ge::AscendString> {
  size_t operator()(const ge::AscendString& text) const { return text.Hash(); }
};
}  // namespace std
