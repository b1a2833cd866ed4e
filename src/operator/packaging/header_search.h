#pragma once

// A repository of operators has its CMake put many folders on the search path, and copy kernels into a tree
// of another shape before it compiles them. Belay reads no CMake, so it looks for such headers by name.

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace belay {

class HeaderSearch {
 public:
  struct Included {
    std::set<std::filesystem::path> files;  // The user's, by their real paths.
    std::set<std::string> outside;          // The names of the rest.
  };

  // `repository` may be empty. Where several files have a name, the one nearest to `home` is meant.
  HeaderSearch(std::filesystem::path home, std::filesystem::path repository,
               std::vector<std::filesystem::path> folders);

  // All that `source` may include, directly or not.
  Included follow(const std::filesystem::path& source);

  // The folders given, and then one that leads to the headers that `follow` has had to look for.
  std::vector<std::filesystem::path> folders() const;

  // The repository's files, by name.
  const std::multimap<std::string, std::filesystem::path>& all_files();
  std::vector<std::filesystem::path> files_named(const std::string& name);

 private:
  std::optional<std::filesystem::path> look_for(const std::filesystem::path& name);

  std::filesystem::path home_;
  std::filesystem::path repository_;
  std::vector<std::filesystem::path> folders_;
  std::optional<std::multimap<std::string, std::filesystem::path>> index_;
  std::map<std::filesystem::path, std::filesystem::path> found_;  // By the name in the #include.
};

// The op_host, op_graph or op_kernel folder that a file lies in, or an empty path.
std::filesystem::path operator_part_of(const std::filesystem::path& file);

// The toolkit's folders that operators' host code searches, besides those of any program.
std::vector<std::filesystem::path> toolkit_host_folders();

}  // namespace belay
