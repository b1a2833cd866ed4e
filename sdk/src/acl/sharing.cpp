// Device memory and notifies that other processes of the same user may reach by a key.

#include <sys/stat.h>

#include <algorithm>
#include <random>
#include <span>

#include "collective/host_meeting.h"
#include "device/mapped_memory.h"
#include "entry.h"
#include "runtime/event.h"
#include "runtime/memory.h"

using namespace belay;

namespace {

constexpr size_t kKeyBytes = 65;

// What a key leads to: an anonymous file of the exporting process.
struct Offer {
  uint64_t token;  // Tells it from a later file with the same descriptor.
  bool is_for_anyone;
  pid_t guests[64];
  std::atomic<bool> flag;  // A notify's.
  SharedPart part;         // Memory's, with the addresses that the exporter has.
  Extent memory;
};

// An offer as this process has it open.
struct Share {
  std::shared_ptr<Offer> offer;
  Descriptor file;                      // The exporter's.
  std::shared_ptr<std::byte> imported;  // The importer's view of the memory.
};

std::mutex shares_mutex;

// By key.
std::map<std::string, Share>& memory_shares() {
  static auto& all = *new std::map<std::string, Share>;
  return all;
}

std::shared_ptr<Offer> map_offer(const Descriptor& file) {
  return std::reinterpret_pointer_cast<Offer>(map_file(file, 0, sizeof(Offer)));
}

Share make_offer(char* key, size_t key_bytes, bool is_for_anyone) {
  if (key_bytes < kKeyBytes) throw Error("len is {}, and a key takes {}", key_bytes, kKeyBytes);
  Descriptor file(memfd_create("belay-offer", MFD_CLOEXEC), "create shared memory");
  if (ftruncate(file.get(), sizeof(Offer)) != 0) throw Error("cannot create shared memory");
  const std::shared_ptr<Offer> offer = map_offer(file);
  offer->token = std::random_device()();
  offer->is_for_anyone = is_for_anyone;
  std::memset(non_null(key, "key"), 0, kKeyBytes);
  fmt::format_to(key, "belay-{}-{}-{}", getpid(), file.get(), offer->token);
  return {offer, std::move(file)};
}

void invite(Offer& offer, const int32_t* processes, size_t count) {
  for (const pid_t process : std::span(non_null(processes, "pid"), count)) {
    auto* const place = std::ranges::find(offer.guests, 0);
    if (place == std::end(offer.guests))
      throw Error("at most {} processes may be named", std::size(offer.guests));
    *place = process;
  }
}

// The offer, and the process that made it.
std::pair<std::shared_ptr<Offer>, pid_t> take_offer(const char* key) {
  pid_t process = 0;
  int descriptor = 0;
  unsigned long long token = 0;
  if (std::sscanf(non_null(key, "key"), "belay-%9d-%9d-%10llu", &process, &descriptor, &token) != 3)
    throw Error("'{:.64}' is not a key", key);
  const Descriptor file = open_in_process(process, descriptor);
  struct stat status{};
  const bool is_offer = fstat(file.get(), &status) == 0 && status.st_size == sizeof(Offer);
  const std::shared_ptr<Offer> offer = is_offer ? map_offer(file) : nullptr;
  if (!offer || offer->token != token) throw Error("the key {} was closed", key);
  if (!offer->is_for_anyone && std::ranges::count(offer->guests, getpid()) == 0)
    throw Error("process {} is not among those that the exporter named with SetImportPid", getpid());
  return {offer, process};
}

Share& memory_share(const char* key) {
  const auto found = memory_shares().find(non_null(key, "key"));
  if (found == memory_shares().end()) throw Error("this process has no key '{:.64}' open", key);
  return found->second;
}

// The deleter of an exported notify's flag, which keeps the offer open.
struct Exported {
  std::shared_ptr<Share> share;
  void operator()(std::atomic<bool>*) const {}
};

}  // namespace

aclError belay_share_device_memory() {
  return status_of(__func__, [] { share_global_memory(); });
}

#undef aclrtIpcMemGetExportKey
aclError aclrtIpcMemGetExportKey(void* devPtr, size_t size, char* key, size_t len, uint64_t flags) {
  return status_of(__func__, [&] {
    check_range("devPtr", devPtr, size);
    if (size == 0 || !find_allocation(devPtr))
      throw Error("{} bytes at {} are not device memory", size, devPtr);
    const std::optional<SharedPart> part = find_shared_part(devPtr);
    if (!part) {
      throw StatusError(Status::Unsupported,
                        "the memory is private. Call belay_share_device_memory() before allocating it");
    }
    Share share = make_offer(key, len, (flags & ACL_RT_IPC_MEM_EXPORT_FLAG_DISABLE_PID_VALIDATION) != 0);
    share.offer->part = *part;
    share.offer->memory = {static_cast<std::byte*>(devPtr), static_cast<std::byte*>(devPtr) + size};
    const std::lock_guard lock(shares_mutex);
    memory_shares()[key] = std::move(share);
  });
}

aclError aclrtIpcMemSetImportPid(const char* key, int32_t* pid, size_t num) {
  const std::lock_guard lock(shares_mutex);
  return status_of(__func__, [&] { invite(*memory_share(key).offer, pid, num); });
}

aclError aclrtIpcMemImportByKey(void** devPtr, const char* key, uint64_t) {
  const std::lock_guard lock(shares_mutex);
  return answer(__func__, devPtr, [&] {
    const auto [offer, process] = take_offer(key);
    const SharedPart& part = offer->part;
    if (offer->memory.size() == 0) throw Error("the key is a notify's");
    if (memory_shares().contains(key)) throw Error("this process has the key open already");
    const auto whole =
        map_file(open_in_process(process, part.descriptor), part.file_offset, part.extent.size());
    std::byte* const begin = whole.get() + (offer->memory.begin - part.extent.begin);
    map_host_memory({begin, begin + offer->memory.size()});
    memory_shares()[key] = {offer, {}, {begin, [whole](std::byte* start) { unmap_host_memory(start); }}};
    return begin;
  });
}

aclError aclrtIpcMemClose(const char* key) {
  const std::lock_guard lock(shares_mutex);
  return status_of(__func__, [&] {
    // Guess: work that is already queued may still use the memory, as published programs expect.
    if (const auto imported = memory_share(key).imported) {
      for (const auto& stream : Handles<Stream>::all()) {
        if (!stream->is_idle()) stream->submit([imported] {});
      }
    }
    memory_shares().erase(key);
  });
}

aclError aclrtNotifyGetExportKey(aclrtNotify notify, char* key, size_t len, uint64_t flags) {
  return status_of(__func__, [&] {
    auto& flag = Handles<Notify>::get(notify)->flag;
    if (std::get_deleter<Exported>(flag) != nullptr) throw Error("the notify has a key already");
    const bool is_for_anyone = (flags & ACL_RT_NOTIFY_EXPORT_FLAG_DISABLE_PID_VALIDATION) != 0;
    const auto share = std::make_shared<Share>(make_offer(key, len, is_for_anyone));
    share->offer->flag = flag->load();
    flag = {&share->offer->flag, Exported{share}};
  });
}

aclError aclrtNotifySetImportPid(aclrtNotify notify, int32_t* pid, size_t num) {
  return status_of(__func__, [&] {
    const auto* exported = std::get_deleter<Exported>(Handles<Notify>::get(notify)->flag);
    if (exported == nullptr) throw Error("the notify has no key yet");
    invite(*exported->share->offer, pid, num);
  });
}

aclError aclrtNotifyImportByKey(aclrtNotify* notify, const char* key, uint64_t) {
  return answer(__func__, notify, [&] {
    const std::shared_ptr<Offer> offer = take_offer(key).first;
    if (offer->memory.size() != 0) throw Error("the key is that of memory");
    return Handles<Notify>::add(std::make_shared<Notify>(Notify{{offer, &offer->flag}}));
  });
}
