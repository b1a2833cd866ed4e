#include "belay/instructions/reg/windows.h"

#include <algorithm>

namespace belay::reg {

const Window& Windows::open(const Window& window) {
  const uint8_t number = opened_++ % kMost;
  uint8_t *const first = number_for_ + page_of(window.begin), *const last =
                                                                  number_for_ + page_of(window.load_end - 1);
  // A loop over tiles opens the same windows in the same order each time.
  if (*first != number || *last != number) std::fill(first, last + 1, number);
  return all_[number] = window;
}

void Windows::close_all() {
  std::fill_n(all_, std::min<uint32_t>(opened_, kMost), Window{});
  opened_ = 0;
}

}  // namespace belay::reg
