#include "collective/network/route.h"

#include <ifaddrs.h>
#include <net/if.h>

#include <thread>

#include "collective/descriptor.h"

namespace belay {
namespace {

SocketAddress resolve(const Meeting& meeting) {
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  const int error = getaddrinfo(meeting.host.c_str(), std::to_string(meeting.port).c_str(), &hints, &found);
  if (error != 0) throw Error("cannot find rank 0's host '{}': {}", meeting.host, gai_strerror(error));
  return {found, freeaddrinfo};
}

// Empty for anything but an IP address.
std::string text_of(const sockaddr* address) {
  char text[NI_MAXHOST] = "";
  getnameinfo(address, sizeof(sockaddr_storage), text, sizeof text, nullptr, 0, NI_NUMERICHOST);
  return text;
}

std::optional<std::string> obstacle_before(const addrinfo& destination) {
  // Connecting a datagram socket only chooses the address to send from.
  const Descriptor probe(socket(destination.ai_family, SOCK_DGRAM | SOCK_CLOEXEC, 0), "create a socket");
  if (connect(probe.get(), destination.ai_addr, destination.ai_addrlen) != 0) return std::strerror(errno);
  sockaddr_storage storage{};
  auto* source = reinterpret_cast<sockaddr*>(&storage);
  socklen_t length = sizeof storage;
  ifaddrs* first = nullptr;
  if (getsockname(probe.get(), source, &length) != 0 || getifaddrs(&first) != 0) return std::strerror(errno);
  const std::unique_ptr<ifaddrs, decltype(&freeifaddrs)> owner(first, freeifaddrs);
  for (const ifaddrs* each = first; each != nullptr; each = each->ifa_next) {
    if ((each->ifa_flags & IFF_RUNNING) == 0 && text_of(each->ifa_addr) == text_of(source))
      return fmt::format("the interface {} is not running", each->ifa_name);
  }
  return std::nullopt;
}

}  // namespace

SocketAddress await_route(const Meeting& meeting, Seconds timeout) {
  SocketAddress address = resolve(meeting);
  const auto start = std::chrono::steady_clock::now();
  while (const auto obstacle = obstacle_before(*address)) {
    if (std::chrono::steady_clock::now() - start > timeout)
      give_up_joining(fmt::format("no route to {} came up", meeting.host), timeout, *obstacle);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return address;
}

}  // namespace belay
