#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace belay {

enum class TokenKind : uint8_t { Identifier, Literal, Punctuation, DirectiveStart, DirectiveEnd, End };

struct Token {
  TokenKind kind;
  std::string_view text;
};

// The tokens of a C++ file before preprocessing. Any bytes are accepted: judging them is left to clang.
// Positions outside the file, at either end, all name one End token, so looking around needs no bounds check.
class Tokens {
 public:
  explicit Tokens(std::string_view source);

  std::string_view source() const { return source_; }
  size_t end() const { return tokens_.size() - 1; }
  const Token& operator[](size_t at) const { return tokens_[std::min(at, end())]; }
  std::string_view text(size_t at) const { return (*this)[at].text; }
  bool is_identifier(size_t at) const { return (*this)[at].kind == TokenKind::Identifier; }
  size_t offset(size_t at) const { return text(at).data() - source_.data(); }
  size_t end_offset(size_t at) const { return offset(at) + text(at).size(); }

  // The directive's name, such as "define", if one starts here.
  std::string_view directive(size_t at) const;

  // The token that the compiler sees next. Directives are stepped over, and of each conditional one branch
  // is followed. Inside a directive, the walk ends with it.
  size_t next(size_t at) const { return at < end() ? next_[at] : end(); }

  // The bracket that closes the one here, or end().
  size_t closing(size_t at) const;

  // The text from `first` up to `last`, on one line and without comments.
  std::string spelling(size_t first, size_t last) const;

 private:
  void link();

  std::string_view source_;
  std::vector<Token> tokens_;
  std::vector<size_t> next_;
};

}  // namespace belay
