#pragma once

#include <functional>
#include <thread>

#include "collective/group.h"

namespace belay {

// One-sided access to other ranks' memory. Each rank serves requests from a thread, and only within the
// regions that it has registered. A job's ranks each need one, and no more.
class RemoteMemory {
 public:
  explicit RemoteMemory(std::shared_ptr<Group> world);

  // Lends a region's memory for one access, so that its owner may move it between accesses.
  using Lender = std::function<void(bool writes, FunctionRef<void(std::span<std::byte>)> access)>;
  // Returns the address by which ranks name the region. It is not a pointer.
  uint64_t expose(uint64_t bytes, Lender lender);

  // Throw an Error if the owner has not registered those bytes.
  void read(int rank, uint64_t address, std::span<std::byte> into);
  void write(int rank, uint64_t address, Bytes from);

 private:
  void access(int rank, uint64_t address, std::span<std::byte> into, Bytes from);
  void serve(const Message& request);

  const std::shared_ptr<Group> world_;
  std::mutex mutex_;
  std::map<uint64_t, Lender> regions_;  // By address.
  uint64_t next_address_ = uint64_t{1} << 40;
  std::vector<std::pair<std::shared_ptr<Delivery>, std::vector<std::byte>>> replies_;  // Still on their way.
  std::jthread server_;
};

}  // namespace belay
