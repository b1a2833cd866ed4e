// Turns Ascend C's extensions into standard C++ that calls belay/runtime/kernel_stub.h. It works on the
// tokens of single files, macro bodies included, so that the rest can come from a precompiled header.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "compiler/core_layout.h"
#include "compiler/edits.h"

namespace belay {

struct RewriteOptions {
  bool simt = false;         // Launches are <<<blocks, threads, bytes, stream>>>.
  bool any_pointer = false;  // A launch may pass any pointer for any other, as the legacy build allows.
  std::vector<std::string> macros;  // From the command line: "-DNAME=VALUE".
  std::optional<uint64_t> tiling_key;
  std::optional<CoreLayout> layout;  // Overrides what the source says.
};

// A __global__ function that has a body.
struct KernelDefinition {
  struct Parameter {
    std::string type;
    std::string name;  // Empty if it has none.
  };
  std::string name;
  std::vector<Parameter> parameters;
  bool is_template;
};

// Rewrites the files of one translation unit.
class Rewriter {
 public:
  // `files` is every user's file of the unit: what one of them declares bears on the others.
  Rewriter(std::span<const Tokens* const> files, RewriteOptions options);

  // The file's new text, unless it needs no change.
  std::optional<std::string> rewrite(const Tokens& file);

  // What the files rewritten so far hold.
  const std::vector<KernelDefinition>& kernels() const { return kernels_; }
  bool needs_cube() const { return needs_cube_; }
  bool needs_vector() const { return needs_vector_; }

 private:
  struct Signature;

  void learn_macro(const Tokens& file, size_t name);
  std::optional<Signature> read_signature(const Tokens& file, size_t marker) const;
  std::optional<CoreLayout> layout_at(const Tokens& file, size_t at) const;
  CoreLayout choose_layout(const Tokens& file, const Signature& signature, Edits& edits);
  void rewrite_kernel(const Tokens& file, const Signature& signature, Edits& edits);
  void note(const CoreLayout& layout);

  RewriteOptions options_;
  std::set<std::string_view> kernel_markers_{"__global__"};  // And the macros that stand for it.
  std::map<std::string_view, CoreLayout> layout_macros_;
  std::map<std::string, CoreLayout> declared_layouts_;  // By kernel name, from prototypes.
  CoreLayout unit_layout_;                              // For kernels that say nothing themselves.
  std::vector<KernelDefinition> kernels_;
  bool needs_cube_ = false;
  bool needs_vector_ = false;
};

// The parts of the rewrite that need no knowledge of other files.
void rewrite_launches(const Tokens& file, const RewriteOptions& options, Edits& edits);
void rewrite_local_arrays(const Tokens& file, Edits& edits);
void remove_execution_spaces(const Tokens& file, Edits& edits);

// Splits what lies between a pair of brackets at its own commas. Each part is a half-open range of tokens.
struct TokenRange {
  size_t first;
  size_t last;
};
enum class Angles { Nest, Compare };
std::vector<TokenRange> split_at_commas(const Tokens& file, size_t open, size_t close, Angles angles);

}  // namespace belay
