#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace belay {

// Both throw an Error that names the file and the cause.
std::string read_file(const std::filesystem::path& file);
// Readers see the old content or the new, never a part.
void write_file(const std::filesystem::path& file, std::string_view content);

// Where a process is to write a file that the user named: "%p" stands for its id, and links are followed.
// Throws an Error if something other than a plain file is there.
std::filesystem::path output_path(std::string name);

// A new folder inside `parent`, removed with all that it holds unless it is kept.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(const std::filesystem::path& parent = std::filesystem::temp_directory_path(),
                           std::string_view prefix = "belay");
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  void keep() { kept_ = true; }

 private:
  std::filesystem::path path_;
  bool kept_ = false;
};

}  // namespace belay
