#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "belay/support/function_ref.h"
#include "collective/label.h"

namespace belay {

using Bytes = std::span<const std::byte>;
using Seconds = std::chrono::duration<double>;

struct Message {
  int peer;
  Label label;
  Bytes data;                   // On one host, a view of the sender's own memory.
  std::shared_ptr<void> lease;  // Keeps `data` valid, and the sender waiting.
};

// A message on its way. The sender's data must stay as it is until `done`.
struct Delivery {
  std::atomic<bool> done = false;
};

// Tagged messages between the ranks of a job. Every collective is built on them. Safe from any thread.
class Transport {
 public:
  static constexpr int kAnyPeer = -1;

  Transport(int rank, int size) : rank_(rank), size_(size) {}
  virtual ~Transport() = default;

  int rank() const { return rank_; }
  int size() const { return size_; }

  virtual std::shared_ptr<Delivery> send(int peer, uint64_t tag, const Label& label, Bytes data) = 0;
  // Whether a message of this data would show every peer the memory itself, and not a copy.
  virtual bool lends(Bytes data) const = 0;
  // A message that has arrived, if there is one.
  std::optional<Message> take(int peer, uint64_t tag);

  // Makes progress until `awaited` gives no more ranks. Throws an Error that names them if one has left or
  // `timeout` passes; the job cannot recover from that, so this rank then leaves it too.
  void wait(const Label& purpose, Seconds timeout, FunctionRef<void(std::vector<int>& ranks)> awaited);
  // Makes progress, and sleeps for a moment if `ready` still does not hold. Returns whether it does.
  bool wait_briefly(FunctionRef<bool()> ready);

  bool has_failed() const { return failed_; }
  // Whether this rank has anything left to hand to the medium.
  virtual bool is_flushed() = 0;

 protected:
  // While joining.
  void set_rank(int rank) { rank_ = rank; }
  void deliver(uint64_t tag, Message message);
  // Before the derived part goes: a lease may call into it.
  void drop_undelivered();

 private:
  virtual void progress() = 0;
  // A number that changes whenever progress() may have something new to do, and a short sleep while it does
  // not.
  virtual uint32_t activity() = 0;
  virtual void doze(uint32_t seen_activity) = 0;
  virtual bool has_left(int peer) = 0;
  virtual void leave() = 0;

  int rank_;
  const int size_;
  std::atomic<bool> failed_ = false;
  std::mutex inbox_mutex_;
  std::multimap<std::pair<uint64_t, int>, Message> inbox_;
};

}  // namespace belay
