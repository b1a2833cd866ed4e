#pragma once

#include <cstdint>
#include <memory>

namespace belay {

// Memory that starts with an object. Programs cast get() to the object's class, some of them with
// static_cast.
struct OwnedBytes : std::unique_ptr<uint8_t[]> {
  OwnedBytes(std::unique_ptr<uint8_t[]> bytes = nullptr) : unique_ptr(std::move(bytes)) {}

  void* get() const { return unique_ptr::get(); }
};

}  // namespace belay
