#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <memory>
#include <utility>

#include "support/error.h"

namespace belay {

// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  // Takes a system call's result. Throws an Error that says "cannot <action>" if it failed.
  Descriptor(int number, const char* action) : number_(number) {
    if (number < 0) throw Error("cannot {}: {}", action, std::strerror(errno));
  }
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  int get() const { return number_; }

 private:
  int number_ = -1;
};

inline std::shared_ptr<std::byte> map_file(const Descriptor& file, uint64_t offset, uint64_t bytes) {
  void* mapping =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), static_cast<off_t>(offset));
  if (mapping == MAP_FAILED) throw Error("cannot map shared memory: {}", std::strerror(errno));
  return {static_cast<std::byte*>(mapping), [bytes](std::byte* start) { munmap(start, bytes); }};
}

}  // namespace belay
