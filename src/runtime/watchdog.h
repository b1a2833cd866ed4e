#pragma once

namespace belay {

// A kernel's own endless loop cannot be told from slow work. While one of these lasts, its kernel is named on
// standard error if it runs for long, so that no program stands still without a word.
class WatchedLaunch {
 public:
  explicit WatchedLaunch(const char* kernel);
  WatchedLaunch(const WatchedLaunch&) = delete;
  ~WatchedLaunch();

  // Names the launches that the previous round saw too, once each. A thread does it every half minute.
  static void make_round();

 private:
  const char* kernel_;
  unsigned rounds_ = 0;
};

}  // namespace belay
