// The body of a __global__ function becomes a lambda that holds the arguments, and the function itself
// becomes a stub that hands the lambda to the pending launch:
//
//   void add(GM_ADDR x) { BELAY_KERNEL_BEGIN(0, 1) [=, x = x]() mutable { {...body...} }; BELAY_KERNEL_END }

#include <fmt/format.h>

#include <algorithm>

#include "compiler/options.h"
#include "compiler/rewrite.h"

namespace belay {

struct Rewriter::Signature {
  size_t name;
  size_t open;  // Of the parameters.
  size_t close;
  size_t last;        // The token before the body or the semicolon.
  size_t body_close;  // 0 for a prototype.
  bool is_template;
  std::optional<CoreLayout> layout;
};

namespace {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool is_qualifier(std::string_view word) {
  return is_one_of(word, {"const", "volatile", "struct", "class", "enum", "typename"}) ||
         (word.starts_with("__") && (word.ends_with("__") || word == "__restrict"));
}

bool is_type_keyword(std::string_view word) {
  return is_one_of(word, {"int", "long", "short", "char", "double", "unsigned", "signed"});
}

// The token that names a parameter, unless it has no name.
std::optional<size_t> parameter_name(const Tokens& file, TokenRange parameter) {
  std::optional<size_t> name;
  bool has_type = false;
  for (size_t at = parameter.first; at < parameter.last; at = file.next(at)) {
    const std::string_view text = file.text(at);
    if (text == "=" || (text == "[" && name)) break;
    if (text == "(" || text == "[") at = file.closing(at);
    if (is_qualifier(text)) continue;
    const bool may_name =
        has_type && file.is_identifier(at) && !is_type_keyword(text) && file.text(at - 1) != "::";
    name = may_name ? std::optional(at) : std::nullopt;
    has_type |= file.is_identifier(at);
  }
  return name;
}

bool holds(const Tokens& file, TokenRange range, auto predicate) {
  for (size_t at = range.first; at < range.last; ++at) {
    if (predicate(file[at])) return true;
  }
  return false;
}

bool holds_word(const Tokens& file, TokenRange range, std::string_view word) {
  return holds(file, range, [&](const Token& token) { return token.text == word; });
}

// A use of KERNEL_TASK_TYPE_DEFAULT(type) or KERNEL_TASK_TYPE(key, type).
struct TaskType {
  CoreLayout layout;
  std::string key;  // Empty for the default.
  size_t close;
};

std::optional<TaskType> task_type_at(const Tokens& file, size_t at) {
  const bool keyed = file.text(at) == "KERNEL_TASK_TYPE";
  if ((!keyed && file.text(at) != "KERNEL_TASK_TYPE_DEFAULT") || file.text(at + 1) != "(")
    return std::nullopt;
  const size_t close = file.closing(at + 1);
  const auto layout = layout_of_kernel_type(file.text(close - 1));
  const auto parts = split_at_commas(file, at + 1, close, Angles::Compare);
  if (!layout || parts.size() != (keyed ? 2 : 1)) return std::nullopt;
  return TaskType{*layout, keyed ? file.spelling(parts[0].first, parts[0].last) : "", close};
}

// The first token of the declaration that `at` lies in.
size_t declaration_start(const Tokens& file, size_t at) {
  while (at > 0 && !is_one_of(file.text(at - 1), {";", "{", "}"}) &&
         file[at - 1].kind != TokenKind::DirectiveEnd && file[at - 1].kind != TokenKind::DirectiveStart) {
    --at;
  }
  return at;
}

}  // namespace

Rewriter::Rewriter(std::span<const Tokens* const> files, RewriteOptions options)
    : options_(std::move(options)) {
  std::set<std::string_view> names;
  for (const std::string_view macro : options_.macros) names.insert(macro_name(macro));
  std::optional<CoreLayout> stated;
  for (const Tokens* file : files) {
    for (size_t at = 0; at < file->end(); ++at) {
      if (file->is_identifier(at)) names.insert(file->text(at));
      if (file->directive(at) == "define") learn_macro(*file, at + 2);
      if (const auto name = aicpu_kernel_at(*file, at)) aicpu_kernels_.insert(*name);
      const auto type = task_type_at(*file, at);
      if (type && type->key.empty() && !stated) stated = type->layout;
    }
  }
  if (options_.simt || !options_.guess_cube) names.clear();
  unit_layout_ = stated.value_or(infer_layout(names));
  unit_layout_is_stated_ = stated.has_value();

  for (const Tokens* file : files) {
    for (size_t at = 0; at < file->end(); ++at) {
      const auto signature = read_signature(*file, at);
      if (signature && signature->layout && signature->body_close == 0) {
        declared_layouts_.emplace(file->text(signature->name), *signature->layout);
      }
    }
  }
}

// Notes a macro that stands for attributes, such as `#define KERNEL __global__ __cube__`.
void Rewriter::learn_macro(const Tokens& file, size_t name) {
  bool marks_kernel = false;
  std::optional<CoreLayout> layout;
  for (size_t at = file.next(name); at < file.end(); at = file.next(at)) {
    if (file.text(at) == "{") return;
    marks_kernel |= kernel_markers_.contains(file.text(at));
    if (!layout) layout = layout_at(file, at);
  }
  if (marks_kernel) kernel_markers_.insert(file.text(name));
  if (layout) layout_macros_.emplace(file.text(name), *layout);
}

std::optional<CoreLayout> Rewriter::layout_at(const Tokens& file, size_t at) const {
  const auto macro = layout_macros_.find(file.text(at));
  return macro != layout_macros_.end() ? macro->second : layout_of_attribute(file, at);
}

std::optional<Rewriter::Signature> Rewriter::read_signature(const Tokens& file, size_t marker) const {
  if (!file.is_identifier(marker) || !kernel_markers_.contains(file.text(marker))) return std::nullopt;
  if (marker >= 2 && file.directive(marker - 2) == "define") return std::nullopt;

  // The parameters are the last parentheses that do not belong to an attribute.
  Signature signature{};
  size_t previous = marker;
  size_t at = file.next(marker);
  for (; at < file.end() && !is_one_of(file.text(at), {"{", ";"}); previous = at, at = file.next(at)) {
    if (file.text(at) != "(") continue;
    const size_t open = at;
    at = file.closing(open);
    if (is_one_of(file.text(previous), {"__attribute__", "noexcept"})) continue;
    signature.name = previous;
    signature.open = open;
    signature.close = at;
  }
  if (at == file.end() || signature.open == 0) return std::nullopt;
  signature.last = previous;
  if (file.text(at) == "{") signature.body_close = file.closing(at);
  if (signature.body_close == file.end()) return std::nullopt;

  const TokenRange head{declaration_start(file, marker), signature.open};
  if (holds_word(file, head, "__aicpu__")) return std::nullopt;
  signature.is_template = holds_word(file, head, "template");
  for (size_t word = head.first; word < head.last && !signature.layout; ++word) {
    signature.layout = layout_at(file, word);
  }
  return signature;
}

void Rewriter::note(const CoreLayout& layout) {
  needs_cube_ |= layout.cubes != "0";
  needs_vector_ |= layout.vectors != "0";
}

// Which of several KERNEL_TASK_TYPE lines counts may depend on the preprocessor or on template arguments,
// so each becomes a declaration that takes effect only if it is compiled.
CoreLayout Rewriter::choose_layout(const Tokens& file, const Signature& signature, Edits& edits) {
  if (options_.layout) return *options_.layout;
  if (signature.layout) return *signature.layout;
  const auto declared = declared_layouts_.find(std::string(file.text(signature.name)));
  if (declared != declared_layouts_.end()) return declared->second;

  std::optional<CoreLayout> first_default;
  for (size_t at = signature.last; at < signature.body_close; ++at) {
    const auto type = task_type_at(file, at);
    if (!type || (!type->key.empty() && !options_.tiling_key)) continue;
    if (type->key.empty() && !first_default) first_default = type->layout;
    const std::string rank =
        type->key.empty() ? "1" : fmt::format("(({}) == {}ULL ? 2 : 0)", type->key, *options_.tiling_key);
    edits.replace(
        at, type->close,
        fmt::format("BELAY_KERNEL_CORES({}, {}, {});", rank, type->layout.cubes, type->layout.vectors));
    note(type->layout);
  }
  guessed_cube_ |= !unit_layout_is_stated_ && unit_layout_.cubes != "0";
  return first_default.value_or(unit_layout_);
}

// With HAVE_WORKSPACE it is the last parameter, or with HAVE_TILING too the one before.
bool Rewriter::is_workspace(size_t parameter, size_t parameter_count) const {
  return options_.legacy && defines(options_.macros, "HAVE_WORKSPACE") &&
         parameter + (defines(options_.macros, "HAVE_TILING") ? 2 : 1) == parameter_count;
}

void Rewriter::rewrite_kernel(const Tokens& file, const Signature& signature, Edits& edits) {
  const CoreLayout layout = choose_layout(file, signature, edits);
  note(layout);

  // Naming the parameters gives the lambda one layout on both kinds of core, whichever of them each uses.
  // Those that cannot be named here are still captured, by default.
  const bool conditional = holds(file, {signature.open, signature.close},
                                 [](const Token& token) { return token.kind == TokenKind::DirectiveStart; });
  const auto parameters = split_at_commas(file, signature.open, signature.close, Angles::Nest);
  std::string captures;
  std::string setup;
  for (size_t index = 0; index < parameters.size(); ++index) {
    const TokenRange parameter = parameters[index];
    const auto name_at = parameter_name(file, parameter);
    if (!name_at || holds_word(file, parameter, "##")) continue;
    const std::string_view name = file.text(*name_at);
    if (holds_word(file, parameter, "...")) {
      setup += fmt::format("::belay::ignore_pack({}...); ", name);
    } else if (!conditional) {
      captures += fmt::format(", {0} = {0}", name);
    }
    if (holds_word(file, parameter, "__kfc_workspace__") || is_workspace(index, parameters.size())) {
      setup += fmt::format("BELAY_KERNEL_WORKSPACE({}) ", name);
    }
  }
  edits.insert_after(signature.last, fmt::format(" {{ BELAY_KERNEL_BEGIN({}, {}) [={}]() mutable {{ {}",
                                                 layout.cubes, layout.vectors, captures, setup));
  edits.insert_after(signature.body_close, " }; BELAY_KERNEL_END }");
}

// Only its declarations and launches change: any other use of the name means the function it clashes with.
void Rewriter::rename_kernel(const Tokens& file, Edits& edits) const {
  for (size_t at = 0; at < file.end(); ++at) {
    const auto signature = read_signature(file, at);
    if (!signature && file.text(at + 1) != "<<<") continue;
    const size_t name = signature ? signature->name : at;
    if (file.text(name) == options_.renamed_kernel) edits.insert_after(name, kRenamedKernelSuffix);
  }
}

std::vector<KernelDefinition> Rewriter::kernels_in(const Tokens& file) const {
  std::vector<KernelDefinition> kernels;
  std::vector<std::string> scopes = {""};
  for (size_t at = 0; at < file.end(); ++at) {
    if (file.text(at) == "{") scopes.push_back(scopes.back() + namespace_opened_by(file, at).value_or(""));
    if (file.text(at) == "}" && scopes.size() > 1) scopes.pop_back();
    const auto signature = read_signature(file, at);
    if (!signature || signature->body_close == 0) continue;
    KernelDefinition& kernel = kernels.emplace_back(std::string(file.text(signature->name)), scopes.back());
    kernel.is_template = signature->is_template;
    for (const TokenRange parameter :
         split_at_commas(file, signature->open, signature->close, Angles::Nest)) {
      const std::string type =
          file.spelling(parameter.first, parameter_name(file, parameter).value_or(parameter.last));
      if (type != "void") kernel.parameter_types.push_back(type);
    }
  }
  return kernels;
}

std::optional<std::string> Rewriter::rewrite(const Tokens& file) {
  Edits edits(file);
  if (!options_.renamed_kernel.empty()) rename_kernel(file, edits);
  for (size_t at = 0; at < file.end(); ++at) {
    const auto signature = read_signature(file, at);
    if (!signature || signature->body_close == 0) continue;
    rewrite_kernel(file, *signature, edits);
    at = signature->close;
  }
  rewrite_launches(file, options_, aicpu_kernels_, edits);
  rewrite_aicpu_declarations(file, edits);
  rewrite_local_arrays(file, edits);
  resolve_ub_offsets(file, edits);
  remove_execution_spaces(file, edits);
  retype_sequence_packs(file, edits);
  pass_loop_indices(file, edits);
  return edits.empty() ? std::nullopt : std::optional(edits.apply());
}

}  // namespace belay
