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
  bool simt = false;    // Launches are <<<blocks, threads, bytes, stream>>>.
  bool legacy = false;  // The conventions of ascendc_library: any pointer goes, and HAVE_WORKSPACE counts.
  std::vector<std::string> macros;  // From the command line: "-DNAME=VALUE".
  bool guess_cube = true;           // If not, a kernel that declares no cores is a vector kernel.
  std::optional<uint64_t> tiling_key;
  std::optional<CoreLayout> layout;  // Overrides what the source says.
  std::string renamed_kernel;        // The name of a kernel that is to end in kRenamedKernelSuffix.
};

constexpr const char* kRenamedKernelSuffix = "_belay_kernel";

// A __global__ function that has a body and is not a template.
struct KernelDefinition {
  std::string name;
  std::string scope;  // "outer::inner::", or empty.
  std::vector<std::string> parameter_types;
  bool is_template = false;
};

// Rewrites the files of one translation unit.
class Rewriter {
 public:
  // `files` is every user's file of the unit: what one of them declares bears on the others.
  Rewriter(std::span<const Tokens* const> files, RewriteOptions options);

  // The file's new text, unless it needs no change.
  std::optional<std::string> rewrite(const Tokens& file);

  std::vector<KernelDefinition> kernels_in(const Tokens& file) const;

  // What the files rewritten so far hold.
  bool needs_cube() const { return needs_cube_; }
  bool guessed_cube() const { return guessed_cube_; }
  bool needs_vector() const { return needs_vector_; }

 private:
  struct Signature;

  void learn_macro(const Tokens& file, size_t name);
  std::optional<Signature> read_signature(const Tokens& file, size_t marker) const;
  std::optional<CoreLayout> layout_at(const Tokens& file, size_t at) const;
  CoreLayout choose_layout(const Tokens& file, const Signature& signature, Edits& edits);
  void rewrite_kernel(const Tokens& file, const Signature& signature, Edits& edits);
  void rename_kernel(const Tokens& file, Edits& edits) const;
  bool is_workspace(size_t parameter, size_t parameter_count) const;
  void note(const CoreLayout& layout);

  RewriteOptions options_;
  std::set<std::string_view> kernel_markers_{"__global__"};  // And the macros that stand for it.
  std::map<std::string_view, CoreLayout> layout_macros_;
  std::map<std::string, CoreLayout> declared_layouts_;  // By kernel name, from prototypes.
  std::set<std::string_view> aicpu_kernels_;
  CoreLayout unit_layout_;  // For kernels that say nothing themselves.
  bool unit_layout_is_stated_ = false;
  bool guessed_cube_ = false;
  bool needs_cube_ = false;
  bool needs_vector_ = false;
};

// The parts of the rewrite that need no knowledge of other files.
void rewrite_launches(const Tokens& file, const RewriteOptions& options,
                      const std::set<std::string_view>& aicpu_kernels, Edits& edits);
void rewrite_aicpu_declarations(const Tokens& file, Edits& edits);
void rewrite_local_arrays(const Tokens& file, Edits& edits);
void resolve_ub_offsets(const Tokens& file, Edits& edits);
void retype_sequence_packs(const Tokens& file, Edits& edits);
void pass_loop_indices(const Tokens& file, Edits& edits);
void remove_execution_spaces(const Tokens& file, Edits& edits);

// The name of the AI CPU kernel that is declared here, if the token is __aicpu__.
std::optional<std::string_view> aicpu_kernel_at(const Tokens& file, size_t at);

// Whether the brace here opens a namespace or an extern "C" block, which leave their content outside any
// function. If so, the prefix that it adds to names: "outer::inner::", or nothing.
std::optional<std::string> namespace_opened_by(const Tokens& file, size_t brace);

// Splits what lies between a pair of brackets at its own commas. Each part is a half-open range of tokens.
struct TokenRange {
  size_t first;
  size_t last;
};
enum class Angles { Nest, Compare };
std::vector<TokenRange> split_at_commas(const Tokens& file, size_t open, size_t close, Angles angles);

}  // namespace belay
