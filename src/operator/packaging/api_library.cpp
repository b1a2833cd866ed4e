#include "operator/packaging/api_library.h"

#include "compiler/compile.h"
#include "operator/packaging/generated_code.h"
#include "operator/packaging/host_library.h"
#include "support/files.h"

namespace belay {
namespace {

namespace fs = std::filesystem;

// Programs name a header with this folder or without it.
void install_header(const fs::path& tree, const std::string& name, const std::string& text) {
  write_generated(tree / "op_api/include", {{name, text}});
  write_generated(tree / "op_api/include/aclnnop", {{name, fmt::format("#include \"../{}\"\n", name)}});
}

// A hand-written function may wrap the generated one, under the prefix aclnnInner.
fs::path compile_generated(const HostCompiler& compiler, std::span<const OperatorDefinition> definitions,
                           const KernelRules& rules, bool with_inner, const fs::path& tree,
                           const fs::path& scratch) {
  GeneratedFiles files;
  for (const OperatorDefinition& definition : definitions) {
    files.merge(aclnn_files(definition));
    if (with_inner) files.merge(aclnn_files(definition, "aclnnInner"));
  }
  std::string code = kernel_bundle_source(rules);
  for (const auto& [name, text] : files) {
    if (name.ends_with(".cpp")) code += text;
    if (name.ends_with(".h") && name.starts_with("aclnn_")) install_header(tree, name, text);
  }
  files["api.cpp"] = code;
  write_generated(scratch, files);
  Command command = compiler.clang;
  append(command, {"-c", scratch / "api.cpp", "-o", scratch / "api.o"});
  run_checked(command);
  return scratch / "api.o";
}

}  // namespace

void build_api_library(const SourceFolder& sources, const Command& macros,
                       std::span<const OperatorDefinition> definitions, const KernelRules& rules,
                       const fs::path& tree) {
  const ApiSources& api = sources.api_sources();
  const TemporaryFolder scratch;
  const fs::path library = tree / "op_api/lib/libcust_opapi.so";
  const Command generated = {compile_generated(HostCompiler(sources, macros, HostCode::Tiling), definitions,
                                               rules, !api.own.empty(), tree, scratch.path()),
                             "-Wl,-soname,libcust_opapi.so"};
  if (api.own.empty()) return link_library(generated, library);

  const HostCompiler compiler(sources, macros, HostCode::Aclnn);
  const Compiled own = compile_all(compiler, api.own), related = compile_all(compiler, api.related);
  // The first definition of a name counts.
  Command inputs = {"-Wl,--allow-multiple-definition"};
  append(inputs, own.objects);
  append(inputs, generated);
  append(inputs, as_archive(related.objects));
  warn_of_omissions(own);
  try {
    link_library(inputs, library);
  } catch (const ToolFailure& failure) {
    warn_of_omissions(related);
    if (definitions.empty()) throw;
    warn_of_omission("its hand-written aclnn functions, which do not link", failure.what());
    return link_library(generated, library);
  }
  if (own.objects.empty()) return;
  for (const fs::path& header : api.headers) install_header(tree, header.filename(), read_file(header));
}

}  // namespace belay
