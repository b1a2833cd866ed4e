#pragma once

#include <deque>
#include <set>

#include "compiler/options.h"
#include "compiler/rewrite.h"

namespace belay {

struct SourceFile {
  SourceFile(std::filesystem::path path, std::string text);
  SourceFile(const SourceFile&) = delete;

  std::filesystem::path path;
  std::string text;
  Tokens tokens;
  std::optional<std::string> rewritten;
};

// An Ascend C source file with the user's headers that it may include, rewritten to standard C++.
// Conditionals are not evaluated, so the list of headers errs on the long side.
class Unit {
 public:
  Unit(const std::filesystem::path& source, const CompileOptions& options, RewriteOptions rewrite = {});

  const std::filesystem::path& source() const { return files_.front().path; }
  const std::deque<SourceFile>& files() const { return files_; }
  // Every path by which a file was reached, some files by several.
  const std::vector<std::filesystem::path>& spellings() const { return spellings_; }
  bool needs(CoreKind core) const { return core == CoreKind::Cube ? needs_cube_ : needs_vector_; }

  // Whether a kernel was given the cube only because of names in the unit, and the unit without that guess.
  bool guessed_cube() const { return guessed_cube_; }
  Unit without_guess(const CompileOptions& options) const;

  // Whether it includes this header of the toolkit or of the system.
  bool includes(const std::string& name) const { return outside_headers_.contains(name); }
  const std::set<std::string>& outside_headers() const { return outside_headers_; }

 private:
  void add(const std::filesystem::path& file, const CompileOptions& options);
  void include(const std::string& name, const std::filesystem::path& beside, const CompileOptions& options);

  std::deque<SourceFile> files_;
  std::vector<std::filesystem::path> spellings_;
  std::set<std::filesystem::path> seen_;
  std::set<std::string> outside_headers_;
  std::multimap<std::string, std::string> header_macros_;  // For `#include NAME`.
  RewriteOptions rewrite_;
  bool guessed_cube_;
  bool needs_cube_;
  bool needs_vector_;
};

}  // namespace belay
