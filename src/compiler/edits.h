#pragma once

#include <string>
#include <vector>

#include "compiler/tokens.h"

namespace belay {

// Changes to a source file that leave every remaining token on its line.
class Edits {
 public:
  explicit Edits(const Tokens& tokens) : tokens_(tokens) {}

  void insert_before(size_t token, std::string text);
  void insert_after(size_t token, std::string text);
  // Removes the tokens from `first` to `last` inclusive, and puts `text` in place of the first.
  void replace(size_t first, size_t last, std::string text = "");

  bool empty() const { return edits_.empty(); }
  // An edit that was made twice, as for a body that two conditional signatures share, is applied once.
  std::string apply() const;

 private:
  struct Edit {
    size_t offset;
    size_t removed_bytes;
    std::string text;

    bool operator==(const Edit&) const = default;
  };

  const Tokens& tokens_;
  std::vector<Edit> edits_;
};

}  // namespace belay
