// The vendor's compiler is an older clang, which can order partial specialisations such as
//
//   template <class T, size_t... Ns> struct Make<Sequence<T, Ns...>, 0>
//
// although Sequence's values are of type T. Today's finds them ambiguous, and many operators carry a copy of
// a template library that has them. Declaring the pack as `T... Ns` means the same to both.

#include "compiler/rewrite.h"

namespace belay {
namespace {

// The names of the file's templates that are declared as `template <class T, T... Values> struct Name`.
std::set<std::string_view> sequence_templates(const Tokens& file) {
  std::set<std::string_view> names;
  for (size_t dots = 0; dots < file.end(); ++dots) {
    if (file.text(dots) == "..." && file.text(dots - 6) == "template" &&
        file.text(dots - 3) == file.text(dots - 1) && file.text(dots + 2) == ">") {
      names.insert(file.text(dots + 4));
    }
  }
  return names;
}

}  // namespace

void retype_sequence_packs(const Tokens& file, Edits& edits) {
  const std::set<std::string_view> sequences = sequence_templates(file);
  for (size_t type = 0; type < file.end(); ++type) {
    // size_t ... Ns > struct Make < Sequence < T , Ns ...
    if (file.text(type) != "size_t" || file.text(type - 1) != "," || file.text(type + 1) != "...") continue;
    if (file.text(type + 3) == ">" && file.text(type + 6) == "<" && sequences.contains(file.text(type + 7)) &&
        file.text(type + 11) == file.text(type + 2)) {
      edits.replace(type, type, std::string(file.text(type + 9)));
    }
  }
}

}  // namespace belay
