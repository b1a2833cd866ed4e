#include "collective/host_transport.h"

#include <linux/futex.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <algorithm>
#include <climits>
#include <deque>

#include "collective/host_meeting.h"
#include "device/global_memory.h"

namespace belay {
namespace {

constexpr uint32_t kRingSlots = 32;
constexpr size_t kInlineBytes = 440;

struct alignas(64) Slot {
  enum class Kind : uint8_t { Inline, Pointer, Shared, Release } kind;
  int32_t descriptor;  // Of the sender's shared file.
  uint64_t tag;
  uint64_t serial;  // Of the message, or of the one that is released.
  Label label;
  uint64_t bytes;
  union {
    std::byte payload[kInlineBytes];
    const std::byte* pointer;
    struct {
      uint64_t part_offset, part_bytes, offset;
    } shared;
  };

  size_t used_bytes() const {
    return offsetof(Slot, payload) + (kind == Kind::Inline ? bytes : sizeof shared);
  }
};

// From one rank to another.
struct Ring {
  alignas(64) std::atomic<uint32_t> written;
  std::atomic<bool> writer_is_blocked;
  alignas(64) std::atomic<uint32_t> read;
  Slot slots[kRingSlots];
};

struct alignas(64) Doorbell {
  std::atomic<uint32_t> rings;
  std::atomic<uint32_t> sleepers;
  std::atomic<bool> has_left;
};

// Ranks that are threads of one process share a mapping. ThreadSanitizer sees order only at equal addresses.
std::shared_ptr<std::byte> map_once(const Descriptor& file, uint64_t bytes) {
  static std::mutex mutex;
  static auto* const mappings = new std::map<ino_t, std::weak_ptr<std::byte>>;
  struct stat status{};
  fstat(file.get(), &status);
  const std::lock_guard lock(mutex);
  std::erase_if(*mappings, [](const auto& entry) { return entry.second.expired(); });
  auto mapping = (*mappings)[status.st_ino].lock();
  if (!mapping) (*mappings)[status.st_ino] = mapping = map_file(file, 0, bytes);
  return mapping;
}

uint64_t shared_bytes(uint64_t size) { return size * sizeof(Doorbell) + size * size * sizeof(Ring); }

class HostTransport final : public Transport {
 public:
  HostTransport(HostJob job, int rank, int size)
      : Transport(rank, size),
        file_(std::move(job.shared_file)),
        shared_(map_once(file_, shared_bytes(size))),
        peers_(size) {
    for (int peer = 0; peer < size; ++peer) {
      peers_[peer].process = job.processes[peer];
      if (is_thread(peer)) continue;
      watch_for_exit(peer);
      share_global_memory();
    }
  }

  ~HostTransport() override {
    leave();
    drop_undelivered();
  }

  std::shared_ptr<Delivery> send(int peer, uint64_t tag, const Label& label, Bytes data) override {
    const std::lock_guard lock(mutex_);
    Slot slot;
    slot.tag = tag;
    slot.label = label;
    slot.bytes = data.size();
    if (data.size() <= kInlineBytes) {
      slot.kind = Slot::Kind::Inline;
      std::ranges::copy(data, slot.payload);
      push(peer, slot);
      return already_done_;
    }
    Lent& lent = lent_[slot.serial = ++last_serial_];
    if (is_thread(peer)) {
      slot.kind = Slot::Kind::Pointer;
      slot.pointer = data.data();
    } else {
      if (!find_shared_part(data.data())) lent.staging = stage(data);
      const std::byte* start = lent.staging ? lent.staging.get() : data.data();
      const SharedPart part = find_shared_part(start).value();
      slot.kind = Slot::Kind::Shared;
      slot.descriptor = part.descriptor;
      slot.shared = {part.file_offset, part.extent.size(), static_cast<uint64_t>(start - part.extent.begin)};
    }
    push(peer, slot);
    return lent.delivery;
  }

  bool lends(Bytes data) const override {
    const auto is_own = [&](const Peer& peer) { return peer.process == own_process_; };
    return data.size() > kInlineBytes &&
           (std::ranges::all_of(peers_, is_own) || find_shared_part(data.data()));
  }

  bool is_flushed() override { return backlog_size_ == 0; }

 private:
  struct Peer {
    pid_t process;
    Descriptor exit_signal;
    std::deque<Slot> backlog;                              // For which its ring had no room.
    std::map<uint64_t, std::shared_ptr<std::byte>> parts;  // Of its device memory, by offset in its file.
  };

  struct Lent {
    std::shared_ptr<Delivery> delivery = std::make_shared<Delivery>();
    std::shared_ptr<std::byte> staging;
  };

  bool is_thread(int peer) const { return peers_[peer].process == own_process_; }
  Doorbell& doorbell(int rank) { return reinterpret_cast<Doorbell*>(shared_.get())[rank]; }
  Ring& ring(int from, int to) { return reinterpret_cast<Ring*>(&doorbell(size()))[from * size() + to]; }

  void watch_for_exit(int peer) {
    constexpr long kPidfdOpen = 434;  // The same on every architecture, and newer than the C library.
    const int descriptor = static_cast<int>(syscall(kPidfdOpen, peers_[peer].process, 0));
    // A rank with little to do may have ended already.
    if (descriptor < 0 && errno == ESRCH) {
      doorbell(peer).has_left = true;
    } else {
      peers_[peer].exit_signal = {descriptor, "watch another rank"};
    }
  }

  // Copies data that other processes cannot map to where they can: once, if it goes to several.
  std::shared_ptr<std::byte> stage(Bytes data) {
    auto copy = last_staging_.lock();
    if (copy && last_staged_.data() == data.data() && last_staged_.size() == data.size()) return copy;
    copy = {allocate_global(data.size(), data.size(), kHostDevice),
            [](std::byte* start) { free_global(start, Reuse::AtOnce); }};
    std::ranges::copy(data, copy.get());
    last_staging_ = copy;
    last_staged_ = data;
    return copy;
  }

  void notify(int rank) {
    Doorbell& bell = doorbell(rank);
    ++bell.rings;
    if (bell.sleepers > 0) syscall(SYS_futex, &bell.rings, FUTEX_WAKE, INT_MAX);
  }

  bool try_push(int peer, const Slot& slot) {
    Ring& out = ring(rank(), peer);
    const uint32_t position = out.written;
    if (position - out.read == kRingSlots) {
      out.writer_is_blocked = true;
      if (position - out.read == kRingSlots) return false;
    }
    std::memcpy(&out.slots[position % kRingSlots], &slot, slot.used_bytes());
    out.written = position + 1;
    notify(peer);
    return true;
  }

  void push(int peer, const Slot& slot) {
    if (peers_[peer].backlog.empty() && try_push(peer, slot)) return;
    peers_[peer].backlog.push_back(slot);
    ++backlog_size_;
  }

  const std::byte* locate(Peer& peer, const Slot& slot) {
    if (slot.kind == Slot::Kind::Pointer) return slot.pointer;
    auto& part = peer.parts[slot.shared.part_offset];
    if (!part) {
      part = map_file(open_in_process(peer.process, slot.descriptor), slot.shared.part_offset,
                      slot.shared.part_bytes);
    }
    return part.get() + slot.shared.offset;
  }

  void accept(int peer, const Slot& slot) {
    if (slot.kind == Slot::Kind::Release) {
      lent_.extract(slot.serial).mapped().delivery->done = true;
    } else if (slot.kind == Slot::Kind::Inline) {
      auto copy = std::make_shared<std::vector<std::byte>>(slot.payload, slot.payload + slot.bytes);
      deliver(slot.tag, {peer, slot.label, *copy, copy});
    } else {
      const Bytes data(locate(peers_[peer], slot), slot.bytes);
      const auto release = [this, peer, serial = slot.serial](void*) {
        const std::lock_guard lock(mutex_);
        push(peer, {.kind = Slot::Kind::Release, .serial = serial});
      };
      deliver(slot.tag, {peer, slot.label, data, {nullptr, release}});
    }
  }

  void progress() override {
    const std::lock_guard lock(mutex_);
    for (int peer = 0; peer < size(); ++peer) {
      Ring& in = ring(peer, rank());
      uint32_t position = in.read;
      if (position != in.written) {
        for (; position != in.written; in.read = ++position) accept(peer, in.slots[position % kRingSlots]);
        if (in.writer_is_blocked && in.writer_is_blocked.exchange(false)) notify(peer);
      }
      auto& backlog = peers_[peer].backlog;
      for (; !backlog.empty() && (try_push(peer, backlog.front()) || has_left(peer)); --backlog_size_)
        backlog.pop_front();
    }
  }

  uint32_t activity() override { return doorbell(rank()).rings; }

  void doze(uint32_t seen_activity) override {
    // A killed rank rings no bell, so look up now and then.
    constexpr timespec kLongestDoze{0, 50'000'000};
    Doorbell& bell = doorbell(rank());
    ++bell.sleepers;
    syscall(SYS_futex, &bell.rings, FUTEX_WAIT, seen_activity, &kLongestDoze);
    --bell.sleepers;
  }

  bool has_left(int peer) override {
    pollfd exit{peers_[peer].exit_signal.get(), POLLIN};
    return doorbell(peer).has_left || (!is_thread(peer) && poll(&exit, 1, 0) > 0);
  }

  void leave() override {
    doorbell(rank()).has_left = true;
    for (int peer = 0; peer < size(); ++peer) notify(peer);
  }

  const pid_t own_process_ = getpid();
  const std::shared_ptr<Delivery> already_done_{new Delivery{true}};
  const Descriptor file_;
  const std::shared_ptr<std::byte> shared_;
  std::mutex mutex_;
  std::vector<Peer> peers_;
  std::map<uint64_t, Lent> lent_;
  uint64_t last_serial_ = 0;
  std::atomic<size_t> backlog_size_ = 0;
  std::weak_ptr<std::byte> last_staging_;
  Bytes last_staged_;
};

}  // namespace

std::shared_ptr<Transport> join_on_host(uint64_t job, int rank, int size, Seconds timeout) {
  return std::make_shared<HostTransport>(meet_on_host(job, rank, size, shared_bytes(size), timeout), rank,
                                         size);
}

}  // namespace belay
