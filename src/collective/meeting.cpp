#include "collective/meeting.h"

#include <dlfcn.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <random>

#include "collective/host_transport.h"
#include "collective/network/entry.h"
#include "runtime/status.h"
#include "support/settings.h"

namespace belay {
namespace {

Seconds timeout_variable(const char* name, double fallback) {
  const std::string text = environment_variable(name).value_or(std::to_string(fallback));
  double seconds = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seconds);
  if (error != std::errc() || end != text.data() + text.size() || !(seconds >= 0)) {
    throw Error("{} is '{}', and must be a number of seconds, or 0 for no limit", name, text);
  }
  return Seconds(seconds == 0 ? std::numeric_limits<int32_t>::max() : seconds);
}

decltype(&belay_join_network) network_entry() {
  Dl_info self;
  dladdr(reinterpret_cast<void*>(&network_entry), &self);
  const auto path = std::filesystem::canonical(self.dli_fname).replace_filename("libbelay_network.so");
  void* library = dlopen(path.c_str(), RTLD_NOW);
  if (library == nullptr) throw Error("cannot load the transport between hosts: {}", dlerror());
  return reinterpret_cast<decltype(&belay_join_network)>(dlsym(library, "belay_join_network"));
}

}  // namespace

std::shared_ptr<Transport> join(const Meeting& meeting, int rank, int size) {
  if (size < 1 || size > kMaxRanks) throw Error("a job has 1 to {} ranks, not {}", kMaxRanks, size);
  const bool is_on_host = meeting.host.empty() || size == 1;
  if (rank < (is_on_host ? 0 : Transport::kAnyPeer) || rank >= size)
    throw Error("rank {} is not among the job's {} ranks", rank, size);
  const Seconds timeout = timeout_variable("HCCL_CONNECT_TIMEOUT", 120);
  if (is_on_host) return join_on_host(meeting.job, rank, size, timeout);
  return std::shared_ptr<Transport>(network_entry()(meeting, rank, size, timeout));
}

Meeting new_meeting() {
  std::random_device random;
  return {uint64_t{random()} << 32 | random(), environment_variable("HCCL_IF_IP").value_or(""), base_port()};
}

uint64_t job_named(std::string_view name) {
  return stable_hash(name, stable_hash(environment_variable("JOB_ID").value_or("")));
}

uint16_t base_port() { return number_variable("HCCL_IF_BASE_PORT", 60000, 1024, 65535); }

Seconds execution_timeout() { return timeout_variable("HCCL_EXEC_TIMEOUT", 1836); }

// FNV-1a.
uint64_t stable_hash(std::string_view text, uint64_t seed) {
  uint64_t hash = 0xcbf29ce484222325 ^ seed * 0x9e3779b97f4a7c15;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
  return hash;
}

void give_up_joining(std::string_view failure, Seconds timeout, std::string_view detail) {
  throw StatusError(Status::WaitTimeout, "{} within {} s{}; HCCL_CONNECT_TIMEOUT sets the limit", failure,
                    timeout.count(), detail.empty() ? "" : fmt::format(" ({})", detail));
}

void RollCall::admit(int rank, int size) {
  if (size != std::ssize(present_))
    throw Error("rank {} counts {} ranks in the job, but rank 0 counts {}", rank, size, present_.size());
  if (rank < 0 || rank >= size || present_[rank])
    throw Error("two members of the job claim to be rank {}", rank);
  present_[rank] = true;
}

bool RollCall::is_complete() const { return std::count(present_.begin(), present_.end(), false) == 0; }

void RollCall::time_out(Seconds timeout) const {
  std::vector<size_t> absent;
  for (size_t rank = 0; rank < present_.size(); ++rank) {
    if (!present_[rank]) absent.push_back(rank);
  }
  give_up_joining(fmt::format("rank {} did not join", fmt::join(absent, ", ")), timeout);
}

}  // namespace belay
