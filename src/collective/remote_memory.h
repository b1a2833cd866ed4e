#pragma once

#include <thread>

#include "collective/group.h"

namespace belay {

// One-sided access to other ranks' memory. Each rank serves requests from a thread, and only within the
// regions that it has registered. A job's ranks each need one, and no more.
class RemoteMemory {
 public:
  explicit RemoteMemory(std::shared_ptr<Group> world);

  // The memory must stay valid until it is withdrawn or this object goes.
  void expose(void* start, uint64_t bytes);
  void withdraw(const void* start);

  // Throw an Error if the owner has not registered those bytes.
  void read(int rank, uint64_t address, std::span<std::byte> into);
  void write(int rank, uint64_t address, Bytes from);

 private:
  void access(int rank, uint64_t address, std::span<std::byte> into, Bytes from);
  void serve(const Message& request);

  const std::shared_ptr<Group> world_;
  std::mutex mutex_;
  std::map<uint64_t, uint64_t> regions_;                                               // Sizes by address.
  std::vector<std::pair<std::shared_ptr<Delivery>, std::vector<std::byte>>> replies_;  // Still on their way.
  std::jthread server_;
};

}  // namespace belay
