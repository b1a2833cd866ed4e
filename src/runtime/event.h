#pragma once

#include "runtime/stream.h"

namespace belay {

// Marks a place in a stream, for the host or other streams to wait for. Waits see the latest record before
// them.
class Event {
 public:
  static constexpr const char* kNoun = "event";

  void record(Stream& stream);
  // Forgets the record.
  void reset();
  // Holds the stream's later tasks back until the recorded place is reached.
  void block(Stream& stream) const;
  // True also if it was never recorded.
  bool is_complete() const;
  void synchronize(Timeout timeout = {}) const;
  // When the place was reached, by the host's clock. Throws if it has not been.
  std::chrono::steady_clock::time_point time() const;

 private:
  struct Record;

  std::shared_ptr<const Record> latest() const;

  mutable std::mutex mutex_;
  std::shared_ptr<const Record> latest_;
};

// A flag that one stream sets and another waits for and clears. Unlike an event's, its wait may come first.
struct Notify {
  static constexpr const char* kNoun = "notify";

  void record(Stream& stream) const;
  void wait_and_reset(Stream& stream, Timeout timeout) const;

  // It lies in shared memory if the notify was exported or imported.
  std::shared_ptr<std::atomic<bool>> flag = std::make_shared<std::atomic<bool>>();
};

}  // namespace belay
