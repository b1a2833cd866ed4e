#include "support/files.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <sstream>

#include "support/error.h"

namespace belay {

namespace fs = std::filesystem;

std::string read_file(const fs::path& file) {
  if (fs::is_directory(file)) throw Error("cannot read '{}': it is a folder", file.string());
  const std::ifstream stream(file, std::ios::binary);
  if (!stream) throw Error("cannot read '{}': {}", file.string(), std::strerror(errno));
  std::ostringstream content;
  content << stream.rdbuf();
  return std::move(content).str();
}

void write_file(const fs::path& file, std::string_view content) {
  const fs::path partial = fmt::format("{}.{}.partial", file.string(), syscall(SYS_gettid));
  std::ofstream stream(partial, std::ios::binary);
  stream << content;
  stream.close();
  if (!stream || std::rename(partial.c_str(), file.c_str()) != 0) {
    const int cause = errno;
    std::remove(partial.c_str());
    throw Error("cannot write '{}': {}", file.string(), std::strerror(cause));
  }
}

fs::path output_path(std::string name) {
  if (const size_t mark = name.rfind("%p"); mark != std::string::npos)
    name.replace(mark, 2, std::to_string(getpid()));
  std::error_code failure;
  const fs::file_status status = fs::status(name, failure);
  if (fs::exists(status) && !fs::is_regular_file(status))
    throw Error("cannot write '{}': it is not a plain file", name);
  const fs::path file = fs::weakly_canonical(fs::absolute(name), failure);
  if (failure) throw Error("cannot write '{}': {}", name, failure.message());
  return file;
}

TemporaryFolder::TemporaryFolder(const fs::path& parent, std::string_view prefix) {
  std::string name = fs::absolute(parent / fmt::format("{}-XXXXXX", prefix));
  if (mkdtemp(name.data()) == nullptr) {
    throw Error("cannot make a folder in '{}': {}", parent.string(), std::strerror(errno));
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  if (!kept_) fs::remove_all(path_, ignored);
}

}  // namespace belay
