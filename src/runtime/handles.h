#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/process.h"
#include "runtime/status.h"

namespace belay {

// A number that looks like a pointer and is never issued twice, so a stale handle is always recognised.
inline void* new_handle() {
  static std::atomic<uintptr_t> next = 0xbe1a00000000;
  return reinterpret_cast<void*>(next += 16);
}

inline uint32_t number_of(const void* handle) {
  return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(handle)) / 16;
}

// The live objects of one type that users name by opaque handles. T::kNoun names the type in messages.
template <class T>
class Handles {
 public:
  static void* add(std::shared_ptr<T> object, void* handle = new_handle()) {
    Locked()->emplace(handle, std::move(object));
    return handle;
  }

  static std::shared_ptr<T> get(const void* handle) {
    Locked objects;
    return objects.find(handle)->second;
  }

  static std::shared_ptr<T> remove(const void* handle) {
    Locked objects;
    return std::move(objects->extract(objects.find(handle)).mapped());
  }

  // Oldest first.
  static std::vector<std::shared_ptr<T>> all() {
    std::vector<std::shared_ptr<T>> live;
    Locked objects;
    for (const auto& entry : *objects) live.push_back(entry.second);
    return live;
  }

 private:
  using Map = std::map<const void*, std::shared_ptr<T>>;

  class Locked {
   public:
    Map& operator*() { return table_.objects; }
    Map* operator->() { return &table_.objects; }

    typename Map::iterator find(const void* handle) {
      const auto entry = table_.objects.find(non_null(handle, T::kNoun));
      if (entry != table_.objects.end()) return entry;
      throw StatusError(Status::BadHandle, "{} {} was destroyed or never created", T::kNoun, handle);
    }

   private:
    struct Table {
      std::mutex mutex;
      Map objects;
    };

    static Table& table() {
      claim_process();
      static auto* const instance = new Table;
      return *instance;
    }

    Table& table_ = table();
    std::lock_guard<std::mutex> lock_{table_.mutex};
  };
};

}  // namespace belay
