#include "operator/packaging/scaffold.h"

#include <cctype>

#include "operator/names.h"
#include "support/error.h"
#include "support/files.h"
#include "support/toolkit_paths.h"

namespace belay {
namespace {

namespace fs = std::filesystem;

std::string type_named(const std::string& name) {
  std::string type;
  bool starts_word = true;
  for (const char c : name) {
    const bool separates = c == '_' || c == '-';
    if (!separates) type += starts_word ? upper_case({&c, 1}) : std::string(1, c);
    starts_word = separates;
  }
  if (name.empty() || std::isalpha(static_cast<unsigned char>(name[0])) == 0)
    throw Error("the operator's name {:?} must start with a letter", name);
  return identifier("operator's name", type.c_str());
}

// The templates are written for an operator called MyOperator.
std::string renamed(std::string text, const std::string& type) {
  const std::pair<std::string, std::string> names[] = {{"MyOperator", type},
                                                       {"my_operator", snake_case(type)}};
  for (const auto& [from, to] : names) {
    for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
      text.replace(at, from.size(), to);
  }
  return text;
}

}  // namespace

std::string write_new_package(const fs::path& folder, const std::string& kind) {
  const fs::path root = (fs::absolute(folder) / "").lexically_normal().parent_path();
  const std::string type = type_named(root.filename());
  if (fs::exists(root) && !(fs::is_directory(root) && fs::is_empty(root)))
    throw Error("{} exists already, and is not an empty folder", folder.string());

  const fs::path templates = toolkit_root() / "share/templates";
  for (const fs::path& part : {templates / "common", templates / kind}) {
    for (const fs::path& file : fs::recursive_directory_iterator(part)) {
      if (!fs::is_regular_file(file)) continue;
      const fs::path copy = root / renamed(file.lexically_relative(part), type);
      fs::create_directories(copy.parent_path());
      write_file(copy, renamed(read_file(file), type));
    }
  }
  return type;
}

}  // namespace belay
