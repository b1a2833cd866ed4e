#include "collective/remote_memory.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "belay/support/arithmetic.h"
#include "collective/meeting.h"
#include "support/error.h"

namespace belay {
namespace {

const uint64_t kRequestTag = stable_hash("remote memory");

// A write's data follows it in the same message.
struct Request {
  uint64_t reply_tag;
  uint64_t address;
  uint64_t read_bytes;
};

constexpr Label kGranted{Operation::RemoteAccess};
constexpr Label kRefused{.operation = Operation::RemoteAccess, .count = 0};

}  // namespace

RemoteMemory::RemoteMemory(std::shared_ptr<Group> world) : world_(std::move(world)) {
  server_ = std::jthread([this](const std::stop_token& stop) {
    Transport& transport = world_->transport();
    while (!stop.stop_requested()) {
      std::optional<Message> request;
      try {
        if (transport.wait_briefly(
                [&] { return (request = transport.take(Transport::kAnyPeer, kRequestTag)).has_value(); }))
          serve(*request);
      } catch (const Error&) {
        // The requester has died. Its peers' own waits report that.
        return;
      }
      std::erase_if(replies_, [](const auto& reply) { return reply.first->done.load(); });
    }
  });
}

uint64_t RemoteMemory::expose(uint64_t bytes, Lender lender) {
  constexpr uint64_t kGap = 1 << 20;
  const std::lock_guard lock(mutex_);
  regions_[next_address_] = std::move(lender);
  return std::exchange(next_address_, next_address_ + round_up(bytes, kGap) + kGap);
}

void RemoteMemory::serve(const Message& message) {
  Request request;
  if (message.data.size() < sizeof request) return;
  std::memcpy(&request, message.data.data(), sizeof request);
  const Bytes written = message.data.subspan(sizeof request);
  const uint64_t bytes = std::max<uint64_t>(request.read_bytes, written.size());

  const std::lock_guard lock(mutex_);
  bool granted = false;
  std::vector<std::byte> read;
  if (auto region = regions_.upper_bound(request.address); region != regions_.begin()) {
    const uint64_t offset = request.address - (--region)->first;
    region->second(!written.empty(), [&](std::span<std::byte> memory) {
      granted = bytes <= memory.size() && offset <= memory.size() - bytes;
      if (!granted) return;
      read.assign(&memory[offset], &memory[offset] + request.read_bytes);
      std::ranges::copy(written, &memory[offset]);
    });
  }
  auto delivery =
      world_->transport().send(message.peer, request.reply_tag, granted ? kGranted : kRefused, read);
  replies_.emplace_back(std::move(delivery), std::move(read));
}

void RemoteMemory::access(int rank, uint64_t address, std::span<std::byte> into, Bytes from) {
  const int owner = world_->world_rank(rank);
  Transport& transport = world_->transport();
  const Request request{world_->next_tag("remote reply"), address, into.size()};
  std::vector<std::byte> message(sizeof request + from.size());
  std::memcpy(message.data(), &request, sizeof request);
  std::ranges::copy(from, message.begin() + sizeof request);

  const auto delivery = transport.send(owner, kRequestTag, kGranted, message);
  std::optional<Message> reply;
  transport.wait(kGranted, world_->timeout(), [&](std::vector<int>& awaited) {
    if (!reply) reply = transport.take(owner, request.reply_tag);
    if (!reply || !delivery->done) awaited.push_back(owner);
  });
  if (reply->label != kGranted || reply->data.size() != into.size()) {
    throw Error("rank {} has not registered the {} bytes at {:#x}", rank, into.size() + from.size(), address);
  }
  std::ranges::copy(reply->data, into.begin());
}

void RemoteMemory::read(int rank, uint64_t address, std::span<std::byte> into) {
  access(rank, address, into, {});
}

void RemoteMemory::write(int rank, uint64_t address, Bytes from) { access(rank, address, {}, from); }

}  // namespace belay
