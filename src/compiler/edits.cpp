#include "compiler/edits.h"

#include <algorithm>
#include <utility>

namespace belay {

void Edits::insert_before(size_t token, std::string text) {
  edits_.push_back({tokens_.offset(token), 0, std::move(text)});
}

void Edits::insert_after(size_t token, std::string text) {
  edits_.push_back({tokens_.end_offset(token), 0, std::move(text)});
}

void Edits::replace(size_t first, size_t last, std::string text) {
  for (size_t at = first; at <= last && at < tokens_.end(); at = tokens_.next(at)) {
    edits_.push_back({tokens_.offset(at), tokens_.text(at).size(), std::exchange(text, "")});
  }
}

std::string Edits::apply() const {
  std::vector<Edit> edits = edits_;
  std::ranges::stable_sort(edits, {}, [](const Edit& e) { return std::pair(e.offset, e.removed_bytes); });
  edits.erase(std::unique(edits.begin(), edits.end()), edits.end());

  const std::string_view source = tokens_.source();
  std::string result;
  size_t copied = 0;
  for (const Edit& edit : edits) {
    if (edit.offset < copied) continue;
    result += source.substr(copied, edit.offset - copied);
    result += edit.text;
    copied = edit.offset + edit.removed_bytes;
  }
  return result += source.substr(copied);
}

}  // namespace belay
