// kernel<T><<<blocks, bytes, stream>>>(arguments) becomes
// (::belay::PendingLaunch::simd(blocks, bytes, stream), kernel<T>(arguments)).
// The call is an ordinary one, so overloads, deduction and conversions are the language's own.

#include <fmt/format.h>

#include "compiler/rewrite.h"

namespace belay {
namespace {

bool opens_bracket(std::string_view text) { return text == "(" || text == "[" || text == "{"; }

// Steps back from a closing bracket to its opening one. Angle brackets inside parentheses are comparisons.
std::optional<size_t> opening(const Tokens& file, size_t close) {
  int parentheses = 0;
  int angles = 0;
  for (size_t at = close + 1; at-- > 0;) {
    const std::string_view text = file.text(at);
    if (text == ";") break;
    parentheses += (text == ")" || text == "]") - (text == "(" || text == "[");
    if (parentheses == 0) angles += (text == ">") - (text == "<");
    if (parentheses == 0 && angles == 0) return at;
  }
  return std::nullopt;
}

bool ends_macro_head(const Tokens& file, size_t name) {
  return name >= 2 && file.directive(name - 2) == "define";
}

bool precedes_expression(const Tokens& file, size_t at) {
  const std::string_view word = file.text(at);
  return word == "return" || word == "else" || word == "do" || word == "if" || word == "while" ||
         word == "for" || word == "constexpr" || word == "operator" || ends_macro_head(file, at);
}

bool is_name(const Tokens& file, size_t at) {
  return file.is_identifier(at) && !precedes_expression(file, at);
}

// The first token of the expression that ends at `last` and names the kernel.
std::optional<size_t> callee_start(const Tokens& file, size_t last) {
  for (size_t at = last;;) {
    while (file.text(at) == ">" || file.text(at) == ")" || file.text(at) == "]") {
      const auto open = opening(file, at);
      if (!open) return std::nullopt;
      if (file.text(*open) == "(" && !is_name(file, *open - 1)) return open;
      at = *open - 1;
    }
    if (!is_name(file, at) && file.text(at + 1) != "##" && file.text(at - 1) != "##") return std::nullopt;
    const std::string_view joint = file.text(at - 1);
    if (joint != "::" && joint != "##" && joint != "." && joint != "->") return at;
    if (joint == "::" && !is_name(file, at - 2) && file.text(at - 2) != ">") return at - 1;
    at -= 2;
  }
}

// The first '>' of the ">>>(" that ends the configuration. Earlier ones close template arguments.
size_t configuration_end(const Tokens& file, size_t open) {
  size_t end = file.end();
  for (size_t at = file.next(open); at < file.end(); at = file.next(at)) {
    const std::string_view text = file.text(at);
    if (text == ";" || text == ")" || text == "}" || text == "<<<") break;
    if (file.source().substr(file.offset(at)).starts_with(">>>") && file.text(file.next(at + 2)) == "(")
      end = at;
    if (opens_bracket(text)) at = file.closing(at);
  }
  return end;
}

void allow_any_pointer(const Tokens& file, size_t open, size_t close, Edits& edits) {
  for (const auto [first, last] : split_at_commas(file, open, close, Angles::Nest)) {
    if (file.text(first) == "{" || file.text(last - 1) == "..." || file.text(last - 1) == "__VA_ARGS__")
      continue;
    edits.insert_before(first, "::belay::legacy_argument(");
    edits.insert_before(last, ")");
  }
}

bool is_execution_space(std::string_view word) {
  return word == "aicore" || word == "host" || word == "aicpu";
}

}  // namespace

std::vector<TokenRange> split_at_commas(const Tokens& file, size_t open, size_t close, Angles angles) {
  std::vector<TokenRange> parts;
  size_t first = file.next(open);
  int depth = 0;
  for (size_t at = first; at < close; at = file.next(at)) {
    const std::string_view text = file.text(at);
    if (opens_bracket(text)) at = file.closing(at);
    if (angles == Angles::Nest) depth = std::max(0, depth + (text == "<") - (text == ">"));
    if (text == "," && depth == 0) {
      parts.push_back({first, at});
      first = file.next(at);
    }
  }
  if (first < close) parts.push_back({first, close});
  return parts;
}

void rewrite_launches(const Tokens& file, const RewriteOptions& options,
                      const std::set<std::string_view>& aicpu_kernels, Edits& edits) {
  for (size_t at = 1; at < file.end(); ++at) {
    if (file.text(at) != "<<<") continue;
    // What is not a whole launch is left for clang to complain about.
    const auto callee = callee_start(file, at - 1);
    const size_t end = configuration_end(file, at);
    if (!callee || end == file.end()) continue;
    const size_t open = file.next(end + 2);
    const size_t close = file.closing(open);
    if (close == file.end()) continue;

    const std::string_view name = file.text(file.text(at - 1) == ">" ? *opening(file, at - 1) - 1 : at - 1);
    if (aicpu_kernels.contains(name)) {
      edits.insert_before(*callee, fmt::format("::belay::AicpuLaunch(\"{}\", ", name));
      edits.replace(at, at, ", ");
      edits.replace(end, end + 2, ")");
      continue;
    }
    edits.insert_before(*callee,
                        fmt::format("(::belay::PendingLaunch::{}({}), ", options.simt ? "simt" : "simd",
                                    file.spelling(file.next(at), end)));
    edits.replace(at, end + 2);
    // A template deduces its parameters from the arguments' own types.
    if (options.legacy && file.text(at - 1) != ">") allow_any_pointer(file, open, close, edits);
    // In the legacy build a launch has a status.
    edits.insert_after(close, options.legacy ? ", ::belay::PendingLaunch::last_status())" : ")");
    at = close;
  }
}

std::optional<std::string_view> aicpu_kernel_at(const Tokens& file, size_t at) {
  if (file.text(at) != "__aicpu__" || ends_macro_head(file, at)) return std::nullopt;
  while (at < file.end() && file.text(at) != "(" && file.text(at) != ";") at = file.next(at);
  return file.text(at) == "(" && file.is_identifier(at - 1) ? std::optional(file.text(at - 1)) : std::nullopt;
}

void rewrite_aicpu_declarations(const Tokens& file, Edits& edits) {
  for (size_t at = 0; at < file.end(); ++at) {
    if (file.text(at) == "__aicpu__" && file.text(at - 2) == "extern" && file.text(at - 3) == "template") {
      edits.replace(at - 3, at - 2, "extern template");
    }
  }
}

// Removes [aicore] and [host, aicore]. A lone [host] is a subscript or a capture.
void remove_execution_spaces(const Tokens& file, Edits& edits) {
  for (size_t at = 0; at < file.end(); ++at) {
    if (file.text(at) != "[" || !is_execution_space(file.text(at + 1))) continue;
    const bool pair = file.text(at + 2) == "," && is_execution_space(file.text(at + 3));
    const size_t close = at + (pair ? 4 : 2);
    if (file.text(close) != "]" || (!pair && file.text(at + 1) == "host")) continue;
    // A declaration goes on with a name or a destructor; a subscript, with an operator.
    const size_t after = file.next(close);
    if (file.is_identifier(after) || file.text(after) == "~" || after == file.end()) edits.replace(at, close);
  }
}

}  // namespace belay
