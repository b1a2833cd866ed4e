// The card's compiler ties an address register to the loops around it. Here their indices become an argument:
//
//   for (uint16_t i = 0; ...; ++i)
//     for (uint16_t j = 0; ...; ++j) a = asc_update_addr_reg_b32(::belay::reg::loop_indices(j, i), 64, 512);

#include <fmt/ranges.h>

#include <algorithm>

#include "compiler/rewrite.h"

namespace belay {
namespace {

struct Loop {
  size_t last;             // The last token of its body.
  std::string_view index;  // Empty unless it counts from zero in ones, as a hardware loop does.
};

bool is_loop(std::string_view word) { return word == "for" || word == "while" || word == "do"; }

size_t end_of_statement(const Tokens& file, size_t at) {
  while (is_loop(file.text(at))) at = file.text(at) == "do" ? at + 1 : file.closing(at + 1) + 1;
  if (file.text(at) == "{") return file.closing(at);
  while (at < file.end() && file.text(at) != ";") ++at;
  return at;
}

std::string_view index_of(const Tokens& file, size_t loop) {
  if (file.text(loop) != "for" || file.text(loop + 1) != "(") return {};
  const size_t close = file.closing(loop + 1);
  size_t start_end = loop, step = close;
  while (start_end < close && file.text(start_end) != ";") ++start_end;
  while (step > start_end && file.text(step - 1) != ";") --step;

  const std::string_view start = file.text(start_end - 1), index = file.text(start_end - 3);
  if (file.text(start_end - 2) != "=" || (start != "0" && start != "0u" && start != "0U")) return {};
  std::string steps, name(index);
  for (; step < close; ++step) steps += file.text(step);
  return steps == "++" + name || steps == name + "++" || steps == name + "+=1" ? index : "";
}

}  // namespace

void pass_loop_indices(const Tokens& file, Edits& edits) {
  const auto is_update = [](std::string_view name) {
    return name.starts_with("asc_update_addr_reg_b") || name.starts_with("asc_create_iter_reg_b");
  };
  if (file.source().find("_reg_b") == std::string_view::npos) return;
  std::vector<Loop> loops;  // The outermost first.
  for (size_t at = 0; at < file.end(); ++at) {
    while (!loops.empty() && loops.back().last < at) loops.pop_back();
    if (is_loop(file.text(at))) loops.push_back({end_of_statement(file, at), index_of(file, at)});
    if (!is_update(file.text(at)) || file.text(at + 1) != "(") continue;

    std::vector<std::string_view> indices;
    for (auto loop = loops.rbegin(); loop != loops.rend(); ++loop) {
      const bool is_hidden = std::ranges::count(indices, loop->index) != 0;
      if (loop->index.empty() || is_hidden) break;
      indices.push_back(loop->index);
    }
    edits.insert_after(at + 1, fmt::format("::belay::reg::loop_indices({}), ", fmt::join(indices, ", ")));
  }
}

}  // namespace belay
