#include "compiler/tokens.h"

#include <algorithm>

namespace belay {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_word_character(char c) {
  return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' ||
         (c & 0x80) != 0;
}

class Lexer {
 public:
  explicit Lexer(std::string_view source)
      : source_(source), at_(source.starts_with(kByteOrderMark) ? 3 : 0) {}

  std::vector<Token> read_all() {
    while (at_ < source_.size()) {
      if (peek() == '\n') {
        end_line();
        ++at_;
      } else if (!skip_blank()) {
        read_token();
      }
    }
    at_ = source_.size();
    end_line();
    add(TokenKind::End, at_);
    return std::move(tokens_);
  }

 private:
  char peek(size_t ahead = 0) const { return at_ + ahead < source_.size() ? source_[at_ + ahead] : '\0'; }
  bool sees(std::string_view text) const { return source_.substr(at_).starts_with(text); }
  void add(TokenKind kind, size_t start) { tokens_.push_back({kind, source_.substr(start, at_ - start)}); }

  void skip_past(std::string_view terminator) {
    const size_t found = source_.find(terminator, at_);
    at_ = found == std::string_view::npos ? source_.size() : found + terminator.size();
  }

  void end_line() {
    if (in_directive_) add(TokenKind::DirectiveEnd, at_);
    in_directive_ = false;
    at_line_start_ = true;
  }

  // A backslash joins lines even when blanks follow it.
  bool skip_splice() {
    if (peek() != '\\') return false;
    const size_t after = source_.find_first_not_of(" \t\r", at_ + 1);
    if (after == std::string_view::npos || source_[after] != '\n') return false;
    at_ = after + 1;
    return true;
  }

  bool skip_blank() {
    if (static_cast<unsigned char>(peek()) <= ' ') {
      ++at_;
    } else if (peek() == '/' && peek(1) == '/') {
      while (at_ < source_.size() && peek() != '\n') {
        if (!skip_splice()) ++at_;
      }
    } else if (peek() == '/' && peek(1) == '*') {
      at_ += 2;
      skip_past("*/");
    } else {
      return skip_splice();
    }
    return true;
  }

  // A stray quote, as in the text of #error, reaches to the end of its line only.
  void skip_quoted() {
    const char quote = source_[at_++];
    while (at_ < source_.size() && peek() != '\n') {
      if (skip_splice()) continue;
      const char c = source_[at_++];
      if (c == quote) return;
      if (c == '\\' && at_ < source_.size()) ++at_;
    }
  }

  void skip_raw_string() {
    const size_t delimiter = ++at_;
    skip_past("(");
    skip_past(")" + std::string(source_.substr(delimiter, at_ - delimiter - 1)) + "\"");
  }

  TokenKind read_word(size_t start) {
    const bool number = is_digit(peek());
    while (is_word_character(peek()) ||
           (number && (peek() == '.' || (peek() == '\'' && is_word_character(peek(1)))))) {
      ++at_;
    }
    if (number) return TokenKind::Literal;
    const std::string_view word = source_.substr(start, at_ - start);
    if (peek() == '"' && (word == "R" || word == "LR" || word == "uR" || word == "UR" || word == "u8R")) {
      skip_raw_string();
      return TokenKind::Literal;
    }
    return TokenKind::Identifier;
  }

  void read_token() {
    const size_t start = at_;
    TokenKind kind = TokenKind::Punctuation;
    if (is_word_character(peek())) {
      kind = read_word(start);
    } else if (peek() == '"' || peek() == '\'') {
      skip_quoted();
      kind = TokenKind::Literal;
    } else if (peek() == '#' && at_line_start_) {
      ++at_;
      in_directive_ = true;
      kind = TokenKind::DirectiveStart;
    } else if (sees("<<<") || sees("...")) {
      at_ += 3;
    } else {
      at_ += sees("::") || sees("##") || sees("->") ? 2 : 1;
    }
    at_line_start_ = false;
    add(kind, start);
  }

  std::string_view source_;
  size_t at_;
  bool at_line_start_ = true;
  bool in_directive_ = false;
  std::vector<Token> tokens_;
};

}  // namespace

Tokens::Tokens(std::string_view source) : source_(source), tokens_(Lexer(source).read_all()) { link(); }

std::string_view Tokens::directive(size_t at) const {
  return (*this)[at].kind == TokenKind::DirectiveStart ? text(at + 1) : std::string_view();
}

// Walks backwards, so that where each conditional and each of its branches resumes is already known.
void Tokens::link() {
  struct Conditional {
    size_t after;        // The first token past its #endif.
    size_t next_branch;  // The first token of the branch that follows the current one.
  };
  std::vector<Conditional> open;
  next_.assign(end(), end());
  size_t upcoming = end();
  bool in_directive = false;
  for (size_t at = end(); at-- > 0;) {
    if (tokens_[at].kind == TokenKind::DirectiveEnd) {
      in_directive = true;
    } else if (!in_directive) {
      next_[at] = upcoming;
      upcoming = at;
    } else if (tokens_[at].kind != TokenKind::DirectiveStart) {
      if (tokens_[at + 1].kind != TokenKind::DirectiveEnd) next_[at] = at + 1;
    } else {
      in_directive = false;
      const std::string_view name = directive(at);
      if (name == "endif") {
        open.push_back({upcoming, upcoming});
      } else if (name.starts_with("el") && !open.empty()) {
        open.back().next_branch = upcoming;
        upcoming = open.back().after;
      } else if (name.starts_with("if") && !open.empty()) {
        const bool never = text(at + 2) == "0" && (*this)[at + 3].kind == TokenKind::DirectiveEnd;
        if (never) upcoming = open.back().next_branch;
        open.pop_back();
      }
    }
  }
}

size_t Tokens::closing(size_t at) const {
  const std::string_view open = text(at);
  const std::string_view close = open == "(" ? ")" : open == "[" ? "]" : "}";
  for (int depth = 0; at < end(); at = next(at)) {
    if (text(at) == open) ++depth;
    if (text(at) == close && --depth == 0) return at;
  }
  return end();
}

std::string Tokens::spelling(size_t first, size_t last) const {
  std::string spelled;
  for (size_t at = first; at < std::min(last, end()); at = next(at)) {
    if (at > first && offset(at) != end_offset(at - 1)) spelled += ' ';
    spelled += text(at);
  }
  return spelled;
}

}  // namespace belay
