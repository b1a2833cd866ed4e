#include "compiler/unit.h"

#include <algorithm>
#include <array>

#include "compiler/toolkit.h"
#include "support/files.h"

namespace belay {
namespace {

namespace fs = std::filesystem;

// The name between the quotes or angle brackets that start `text`.
std::optional<std::string> header_name(std::string_view text) {
  if (!text.starts_with('"') && !text.starts_with('<')) return std::nullopt;
  const size_t end = text.find_first_of("\">\n", 1);
  return end == std::string_view::npos ? std::nullopt : std::optional(std::string(text.substr(1, end - 1)));
}

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool is_toolkit_folder(const fs::path& folder) {
  std::error_code ignored;
  for (fs::path above = folder; above.has_relative_path(); above = above.parent_path()) {
    if (fs::equivalent(above, toolkit_root() / "include", ignored)) return true;
  }
  return false;
}

// These libraries have thousands of headers, and no Ascend C in any.
bool is_framework_header(std::string_view name) {
  return std::ranges::any_of(
      std::array{"ATen/", "c10/", "torch/", "torch_npu/", "pybind11/", "tensorflow/", "Python.h"},
      [&](const char* prefix) { return name.starts_with(prefix); });
}

}  // namespace

SourceFile::SourceFile(fs::path path, std::string text)
    : path(std::move(path)), text(std::move(text)), tokens(this->text) {}

Unit::Unit(const fs::path& source, const CompileOptions& options, RewriteOptions rewrite)
    : rewrite_(rewrite) {
  CompileOptions own = options;
  std::erase_if(own.include_folders, is_toolkit_folder);
  for (const std::string& macro : options.macros) {
    const size_t equals = std::min(macro.find('='), macro.size() - 1);
    if (const auto name = header_name(macro.substr(equals + 1)))
      header_macros_.emplace(macro_name(macro), *name);
  }
  add(source, own);
  for (const fs::path& header : options.forced_includes) include(header, ".", own);

  std::vector<const Tokens*> tokens;
  for (const SourceFile& file : files_) tokens.push_back(&file.tokens);
  rewrite.simt = options.simt;
  rewrite.legacy = options.legacy;
  rewrite.macros = options.macros;
  Rewriter rewriter(tokens, std::move(rewrite));
  for (SourceFile& file : files_) file.rewritten = rewriter.rewrite(file.tokens);
  guessed_cube_ = rewriter.guessed_cube() && !options.separate;
  // A device function may be called from any other file, on either kind of core.
  needs_cube_ = rewriter.needs_cube() || (options.separate && !options.simt);
  needs_vector_ = rewriter.needs_vector() || options.separate || !needs_cube_;
}

Unit Unit::without_guess(const CompileOptions& options) const {
  RewriteOptions rewrite = rewrite_;
  rewrite.guess_cube = false;
  return Unit(source(), options, rewrite);
}

void Unit::add(const fs::path& file, const CompileOptions& options) {
  spellings_.push_back(file);
  if (!seen_.insert(fs::weakly_canonical(file)).second) return;
  const Tokens& tokens = files_.emplace_back(file, read_file(file)).tokens;
  const auto name_at = [&](size_t at) { return header_name(tokens.source().substr(tokens.offset(at))); };
  for (size_t at = 0; at < tokens.end(); ++at) {
    if (tokens.directive(at) == "define") {
      if (const auto name = name_at(at + 3)) header_macros_.emplace(tokens.text(at + 2), *name);
    }
    if (!tokens.directive(at).starts_with("include")) continue;
    const fs::path beside = tokens.text(at + 2) == "<" ? fs::path() : file.parent_path() / ".";
    if (const auto name = name_at(at + 2)) include(*name, beside, options);
    const auto [first, last] = header_macros_.equal_range(std::string(tokens.text(at + 2)));
    for (const auto& [macro, name] : std::vector<std::pair<std::string, std::string>>(first, last)) {
      include(name, beside, options);
    }
  }
}

void Unit::include(const std::string& name, const fs::path& beside, const CompileOptions& options) {
  if (is_framework_header(name)) return;
  if (!beside.empty() && is_file(beside / name)) return add(beside / name, options);
  for (const fs::path& folder : options.include_folders) {
    if (is_file(folder / name)) return add(folder / name, options);
  }
  outside_headers_.insert(name);
}

}  // namespace belay
