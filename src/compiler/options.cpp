#include "compiler/options.h"

#include <algorithm>
#include <utility>

#include "support/error.h"
#include "support/files.h"

namespace belay {
namespace {

using Goal = Invocation::Goal;
using Language = Invocation::Language;
using Words = std::initializer_list<std::string_view>;

bool is_any(std::string_view word, Words words) { return std::ranges::find(words, word) != words.end(); }

bool starts_with_any(std::string_view word, Words prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return word.starts_with(prefix); });
}

Arch parse_arch(std::string_view name) {
  if (name == "dav-2201" || name.starts_with("dav-c220")) return Arch::Dav2201;
  if (name == "dav-3510" || name.starts_with("dav-c310")) return Arch::Dav3510;
  throw Error("unsupported architecture '{}'. Belay has dav-2201 (Atlas A2 and A3) and dav-3510 (Ascend 950)",
              name);
}

bool parse_switch(std::string_view option, std::string_view value) {
  if (is_any(value, {"", "on", "true"})) return true;
  if (is_any(value, {"off", "false"})) return false;
  throw Error("{} takes on or off, not '{}'", option, value);
}

// Words are separated by blanks, and quoted as in a shell.
Command read_response_file(const std::string& file) {
  const std::string text = read_file(file);
  Command words;
  std::optional<std::string> word;
  char quote = '\0';
  for (size_t at = 0; at <= text.size(); ++at) {
    const char c = text[at];
    if (at == text.size() || (quote == '\0' && std::isspace(static_cast<unsigned char>(c)))) {
      if (word) words.push_back(*std::exchange(word, std::nullopt));
      continue;
    }
    if (!word) word.emplace();
    if (c == '\\' && at + 1 < text.size()) {
      *word += text[++at];
    } else if (c == quote || (quote == '\0' && (c == '"' || c == '\''))) {
      quote = quote == '\0' ? c : '\0';
    } else {
      *word += c;
    }
  }
  return words;
}

class Parser {
 public:
  explicit Parser(const Command& arguments) {
    for (const std::string& word : arguments) {
      if (word.empty()) continue;  // From a generator expression of CMake's that came to nothing.
      append(words_, word.starts_with('@') ? read_response_file(word.substr(1)) : Command{word});
    }
  }

  Invocation parse() && {
    for (; at_ < words_.size(); ++at_) {
      if (word() == "-" || !word().starts_with('-')) {
        add_file();
      } else if (!vendor_option() && !goal_option() && !preprocessor_option() && !linker_option()) {
        other_option();
      }
    }
    if (chip_ != nullptr && options().arch.value_or(chip_->arch) == chip_->arch) {
      options().arch = chip_->arch;
      options().macros.push_back(fmt::format("-DBELAY_CHIP=\"{}\"", chip_->name));
    }
    if (defines(options().macros, "ASCENDC_CPU_DEBUG") && !defines(options().macros, "TILING_KEY_VAR")) {
      options().macros.emplace_back("-DTILING_KEY_VAR=belay_tiling_key");
    }
    return std::move(result_);
  }

 private:
  const std::string& word() const { return words_[at_]; }
  CompileOptions& options() { return result_.compile; }

  const std::string& take_next() {
    if (at_ + 1 == words_.size()) throw Error("{} needs a value", word());
    return words_[++at_];
  }

  // The value of "-Ivalue" or "-I value"; for a long option, of "--name=value" or "--name value".
  std::optional<std::string> value_of(std::string_view name) {
    if (word() == name) return take_next();
    const std::string prefix = std::string(name) + (name.starts_with("--") ? "=" : "");
    return word().starts_with(prefix) ? std::optional(word().substr(prefix.size())) : std::nullopt;
  }

  void add_file() {
    const std::string extension = std::filesystem::path(word()).extension();
    const bool host_source = is_any(extension, {".cpp", ".cc", ".cxx", ".c", ".C", ".c++", ".s", ".S"});
    if (is_any(extension, {".o", ".a", ".so"})) {
      result_.inputs.push_back({word(), Language::Linker});
    } else if (is_any(language_, {"asc", "cce"}) ||
               (language_.empty() && is_any(extension, {".asc", ".cce"}))) {
      result_.inputs.push_back({word(), Language::AscendC});
    } else if (language_ == "aicpu" || (language_.empty() && extension == ".aicpu")) {
      result_.inputs.push_back({word(), Language::Aicpu, "c++"});
    } else {
      const bool host = host_source || !language_.empty();
      result_.inputs.push_back({word(), host ? Language::Host : Language::Linker,
                                extension == ".c" && language_.empty() ? "c" : language_});
    }
  }

  bool vendor_option() {
    if (const auto name = value_of("--npu-arch")) {
      options().arch = parse_arch(*name);
    } else if (const auto name = value_of("--cce-aicore-arch")) {
      options().arch = parse_arch(*name);
    } else if (const auto name = value_of("--npu-soc")) {
      chip_ = &find_chip(name->c_str());
    } else if (const auto name = value_of("--cce-soc-version")) {
      chip_ = &find_chip(name->c_str());
    } else if (const auto mode = value_of("--run-mode")) {
      if (!is_any(*mode, {"npu", "cpu", "sim"}))
        throw Error("--run-mode takes npu, cpu or sim, not '{}'", *mode);
      if (*mode == "cpu") options().macros.emplace_back("-DASCENDC_CPU_DEBUG=1");
    } else if (word() == "--cce-auto-sync" || word().starts_with("--cce-auto-sync=")) {
      const size_t equals = word().find('=');
      options().auto_sync =
          equals == std::string::npos || parse_switch("--cce-auto-sync", word().substr(equals + 1));
    } else if (word() == "--cce-disable-vf-stack-reserved-ubuf") {
      options().reserves_vf_stack = false;
    } else if (word() == "--cce-disable-asc-reserved-ubuf") {
      options().reserves_api_space = false;
    } else if (word() == "--enable-simt") {
      options().simt = true;
    } else if (const auto folder = value_of("--belay-launchers")) {
      result_.launcher_folder = *folder;
      options().legacy = true;
    } else if (word() == "--belay-export-kernels") {
      result_.export_kernels = options().legacy = true;
    } else if (is_any(word(), {"--asc-aicore-lang", "--cce-aicore-lang"})) {
      language_ = "asc";
    } else if (const auto language = value_of("-x")) {
      language_ = *language == "none" ? "" : *language;
    } else if (word() == "-mllvm" || value_of("--gcc-toolchain")) {
      // The first tunes the card's code generator. For the second, the system's C++ library is used already.
      if (word() == "-mllvm") take_next();
    } else {
      // These steer code generation for the card, and change no result.
      return word() != "--cce-build-static-lib" &&
             starts_with_any(word(), {"--cce-", "--asc-", "--sanitizer", "-Xhost-", "-Xaicore-"});
    }
    return true;
  }

  bool goal_option() {
    if (is_any(word(), {"-c", "-dc"})) {
      if (result_.goal != Goal::Text) result_.goal = Goal::Object;
      options().separate |= word() == "-dc";
    } else if (is_any(word(), {"-lib", "--cce-build-static-lib"})) {
      result_.goal = Goal::StaticLibrary;
    } else if (is_any(word(), {"-E", "-S", "-M", "-MM", "-fsyntax-only"})) {
      result_.goal = Goal::Text;
      result_.text_options.push_back(word());
    } else if (const auto file = value_of("-o")) {
      result_.output = *file;
    } else {
      return false;
    }
    return true;
  }

  bool preprocessor_option() {
    for (const std::string name : {"-D", "-U"}) {
      if (const auto macro = value_of(name)) return options().macros.push_back(name + *macro), true;
    }
    for (const std::string name : {"-I", "-isystem", "-iquote", "-idirafter", "-include"}) {
      const auto path = value_of(name);
      if (!path) continue;
      (name == "-include" ? options().forced_includes : options().include_folders).emplace_back(*path);
      append(options().search, {name, *path});
      return true;
    }
    if (!word().starts_with("-M")) return false;
    options().dependencies.push_back(word());
    if (is_any(word(), {"-MF", "-MT", "-MQ", "-MJ"})) options().dependencies.push_back(take_next());
    return true;
  }

  bool linker_option() {
    const bool takes_value = is_any(word(), {"-Xlinker", "-L", "-l", "-T", "-u", "-z", "-rpath"});
    if (!takes_value && !starts_with_any(word(), {"-Wl,", "-L", "-l", "-fuse-ld=", "-static"}) &&
        !is_any(word(), {"-shared", "--shared", "-rdynamic", "-pie", "-no-pie", "-s", "-r"})) {
      return false;
    }
    result_.inputs.push_back({word(), Language::Linker});
    if (takes_value) result_.inputs.push_back({take_next(), Language::Linker});
    return true;
  }

  void other_option() {
    if (is_any(word(), {"-fPIC", "-fpic", "-fPIE", "-fpie"})) return;  // All code is position-independent.
    const bool warning =
        starts_with_any(word(), {"-W", "-fdiagnostics-", "-fcolor-", "-ferror-limit", "-pedantic"}) ||
        is_any(word(), {"-w", "-v"});
    Command& group = warning ? options().warnings : options().code;
    group.push_back(word());
    if (is_any(word(),
               {"-Xclang", "-Xpreprocessor", "-Xassembler", "-target", "--sysroot", "-isysroot", "-B"})) {
      group.push_back(take_next());
    }
  }

  Command words_;
  size_t at_ = 0;
  std::string language_;
  const Chip* chip_ = nullptr;
  Invocation result_;
};

}  // namespace

Invocation parse_invocation(const Command& arguments) { return Parser(arguments).parse(); }

bool defines(const Command& macros, std::string_view name) {
  return std::ranges::any_of(macros, [&](std::string_view macro) { return macro_name(macro) == name; });
}

std::string arch_option(Arch arch) { return fmt::format("--npu-arch=dav-{}", static_cast<int>(arch)); }

}  // namespace belay
