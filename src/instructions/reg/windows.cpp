#include "belay/instructions/reg/windows.h"

#include <algorithm>

namespace belay::reg {

const Window& Windows::open(const Window& window) {
  const uint8_t number = opened_++ % kMost;
  std::fill(number_for_ + page_of(window.begin), number_for_ + page_of(window.load_end - 1) + 1, number);
  return all_[number] = window;
}

void Windows::close_all() {
  std::fill_n(all_, std::min<uint32_t>(opened_, kMost), Window{});
  opened_ = 0;
}

}  // namespace belay::reg
