// An array or other variable declared in a local memory becomes a reference into the core's memory:
//
//   __ubuf__ float tile[64];       float (&tile)[64] = ::belay::static_array<Space::UB>([] {});
//   extern __ubuf__ float rest[];  float (&rest)[] = ::belay::DynamicArray{};
//
// Outside a function no core is running, so there the name becomes a function and each use a call.

#include <fmt/format.h>

#include "compiler/rewrite.h"

namespace belay {
namespace {

std::string_view space_of(std::string_view qualifier) {
  static const std::map<std::string_view, std::string_view> spaces = {{"__ubuf__", "UB"},
                                                                      {"__cbuf__", "L1"},
                                                                      {"__ca__", "L0A"},
                                                                      {"__cb__", "L0B"},
                                                                      {"__cc__", "L0C"},
                                                                      {"__biasbuf__", "BiasTable"},
                                                                      {"__fbuf__", "FixpipeBuffer"}};
  if (!qualifier.starts_with("__")) return "";
  const auto found = spaces.find(qualifier);
  return found == spaces.end() ? "" : found->second;
}

bool is_storage_class(std::string_view word) { return word == "static" || word == "extern"; }

bool is_specifier(std::string_view word) {
  return is_storage_class(word) || word == "volatile" || word == "const";
}

struct Declarator {
  size_t name;
  size_t last;
};

// The first name that is declared after the qualifier at `at`, unless a pointer or a reference comes first.
std::optional<size_t> first_declared_name(const Tokens& file, size_t at) {
  for (int angles = 0; at < file.end(); ++at) {
    const std::string_view text = file.text(at + 1);
    if (angles == 0 && (text == "[" || text == ";" || text == ",")) return at;
    angles += (text == "<") - (text == ">");
    const bool attribute = file.text(at) == "alignas" || file.text(at) == "__attribute__";
    if (text == "(" && (angles > 0 || attribute)) {
      at = file.closing(at + 1) - 1;
    } else if (text == ";" || (angles == 0 && !file.is_identifier(at + 1) && text != "::" && text != ">")) {
      break;
    }
  }
  return std::nullopt;
}

// The declarators of the statement whose qualifier is at `qualifier`, provided that none is a pointer.
std::vector<Declarator> value_declarators(const Tokens& file, size_t qualifier) {
  std::vector<Declarator> declarators;
  size_t at = first_declared_name(file, qualifier).value_or(file.end());
  while (at > qualifier + 1 && file.is_identifier(at)) {
    size_t last = at;
    while (file.text(last + 1) == "[") last = file.closing(last + 1);
    if (file.text(last + 1) == "__attribute__") last = file.closing(last + 2);
    declarators.push_back({at, last});
    if (file.text(last + 1) == ";") return declarators;
    if (file.text(last + 1) != ",") break;
    at = last + 2;
  }
  return {};
}

bool in_function(const Tokens& file, size_t position) {
  size_t last = position;
  while (file.next(last) == last + 1 && last + 1 < file.end()) ++last;
  if (file[last + 1].kind == TokenKind::DirectiveEnd) return true;  // A macro, presumably used in one.
  for (size_t at = 0; at < position; ++at) {
    if (file.text(at) != "{" || namespace_opened_by(file, at)) continue;
    const size_t close = file.closing(at);
    if (close == file.end()) continue;
    if (close > position) return true;
    at = close;
  }
  return false;
}

void call_at_each_use(const Tokens& file, size_t name, Edits& edits) {
  for (size_t at = name + 1; at < file.end(); ++at) {
    const bool member = file.text(at - 1) == "." || file.text(at - 1) == "->";
    if (file.text(at) == file.text(name) && !member) edits.insert_after(at, "()");
  }
}

// Whether the expression here starts with a number, or with a cast to an address's type of anything but a
// pointer that the toolkit gave out.
bool is_plain_offset(const Tokens& file, size_t first, size_t last) {
  const std::string_view cast =
      file.text(first) == "(" && file.text(first + 2) == ")" ? file.text(first + 1) : "";
  if (file[first].kind != TokenKind::Literal && cast != "uintptr_t") return false;
  return file.spelling(first, last + 1).find("GetPhyAddr") == std::string::npos;
}

}  // namespace

std::optional<std::string> namespace_opened_by(const Tokens& file, size_t brace) {
  size_t at = brace - 1;
  if (file.text(at).starts_with('"')) return "";
  while (file.text(at) != "namespace" && (file.is_identifier(at) || file.text(at) == "::")) --at;
  if (file.text(at) != "namespace") return std::nullopt;
  return at + 1 == brace ? "" : file.spelling(at + 1, brace) + "::";
}

// On the card a pointer into UB is an offset, so programs make one from a number: `(__ubuf__ T*)0`, or
// `reinterpret_cast<__ubuf__ T*>((uintptr_t)offset)`. Instructions take those as they are, but `*p` needs an
// address.
void resolve_ub_offsets(const Tokens& file, Edits& edits) {
  for (size_t at = 0; at < file.end(); ++at) {
    if (file.text(at) != "__ubuf__" || file.text(at + 2) != "*") continue;
    const bool is_named_cast = file.text(at - 2) == "reinterpret_cast";
    if (!is_named_cast && (file.text(at - 1) != "(" || file.text(at + 3) != ")")) continue;
    const size_t first = at + 4;
    const bool is_group = file.text(first) == "(";
    const size_t last = is_group ? file.closing(first) : first;
    if (last == file.end() || !is_plain_offset(file, first + is_group, last) || !in_function(file, at))
      continue;
    edits.insert_before(first, "(get_imm((uint64_t)");
    edits.insert_after(last, "))");
  }
}

void rewrite_local_arrays(const Tokens& file, Edits& edits) {
  for (size_t at = 0; at < file.end(); ++at) {
    const std::string_view space = space_of(file.text(at));
    if (space.empty()) continue;
    const std::vector<Declarator> declarators = value_declarators(file, at);
    if (declarators.empty()) continue;
    size_t first = at;
    while (is_specifier(file.text(first - 1))) --first;
    if (file.text(first - 1) == "typedef" || file.text(first - 1) == "=") continue;

    const bool local = in_function(file, at);
    for (size_t word = first; word < declarators[0].name; ++word) {
      if (is_storage_class(file.text(word))) edits.replace(word, word);
    }
    if (!local) edits.insert_before(first, "static inline ");
    for (const auto [name, last] : declarators) {
      const std::string storage =
          file.text(name + 1) == "[" && file.text(name + 2) == "]"
              ? "::belay::DynamicArray{}"
              : fmt::format("::belay::static_array<::belay::Space::{}>([] {{}})", space);
      edits.replace(name, name, fmt::format("(&{}{})", file.text(name), local ? "" : "()"));
      edits.insert_after(last, local ? " = " + storage : fmt::format(" {{ return {}; }}", storage));
      if (!local) call_at_each_use(file, name, edits);
    }
    at = declarators.back().last;
  }
}

}  // namespace belay
