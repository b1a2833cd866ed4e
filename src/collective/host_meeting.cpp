#include "collective/host_meeting.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <thread>

#include "collective/meeting.h"

namespace belay {
namespace {

using Clock = std::chrono::steady_clock;
using Deadline = std::chrono::time_point<Clock, Seconds>;

struct Hello {
  int32_t rank, size;
};

struct Welcome {
  int32_t shared_descriptor;
  pid_t processes[kMaxRanks];
  char refusal[256];  // Empty on success.
};

struct Address {
  explicit Address(uint64_t job) {
    const auto end = fmt::format_to(socket.sun_path + 1, "belay-{}-{:x}", getuid(), job);
    length = end - reinterpret_cast<char*>(&socket);
  }
  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&socket); }

  sockaddr_un socket{AF_UNIX};
  socklen_t length;
};

Descriptor new_socket() { return {socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0), "create a socket"}; }

ucred peer_of(const Descriptor& connection) {
  ucred peer{0, static_cast<uid_t>(-1), 0};
  socklen_t length = sizeof peer;
  getsockopt(connection.get(), SOL_SOCKET, SO_PEERCRED, &peer, &length);
  return peer;
}

bool becomes_readable(const Descriptor& socket, Deadline deadline) {
  pollfd request{socket.get(), POLLIN};
  while (Clock::now() < deadline) {
    if (poll(&request, 1, 100) > 0) return true;
  }
  return false;
}

template <class T>
bool receive(const Descriptor& connection, T& message, Deadline deadline) {
  return becomes_readable(connection, deadline) &&
         recv(connection.get(), &message, sizeof message, 0) == sizeof message;
}

HostJob gather_ranks(uint64_t job, int size, uint64_t shared_bytes, Seconds timeout) {
  const Deadline deadline = Clock::now() + timeout;
  Descriptor file(memfd_create("belay-ranks", MFD_CLOEXEC), "create the ranks' shared memory");
  if (fchmod(file.get(), 0600) != 0 || ftruncate(file.get(), static_cast<off_t>(shared_bytes)) != 0) {
    throw Error("cannot size the ranks' shared memory: {}", std::strerror(errno));
  }
  Descriptor listener = new_socket();
  const Address address(job);
  if (bind(listener.get(), address.get(), address.length) != 0 || listen(listener.get(), size) != 0) {
    throw Error("another process is rank 0 of this job; give jobs that run together different JOB_IDs");
  }

  Welcome welcome{file.get(), {getpid()}};
  std::vector<Descriptor> guests;
  const auto answer_all = [&] {
    // A guest may go straight on to the job's next meeting, and must not find this one.
    listener = {};
    for (const Descriptor& guest : guests) send(guest.get(), &welcome, sizeof welcome, MSG_NOSIGNAL);
  };
  try {
    for (RollCall roll(size); !roll.is_complete();) {
      if (!becomes_readable(listener, deadline)) roll.time_out(timeout);
      Descriptor guest(accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC), "accept a rank");
      const ucred peer = peer_of(guest);
      Hello hello;
      if (peer.uid != getuid() || !receive(guest, hello, deadline)) continue;
      guests.push_back(std::move(guest));
      roll.admit(hello.rank, hello.size);
      welcome.processes[hello.rank] = peer.pid;
    }
  } catch (const Error& error) {
    fmt::format_to_n(welcome.refusal, sizeof welcome.refusal - 1, "{}", error.what());
    answer_all();
    throw;
  }
  answer_all();
  // Each hangs up once it has the file open.
  for (const Descriptor& guest : guests) becomes_readable(guest, deadline);
  return {std::move(file), {welcome.processes, welcome.processes + size}};
}

HostJob visit_rank_zero(uint64_t job, int rank, int size, Seconds timeout) {
  const Deadline deadline = Clock::now() + timeout;
  const Descriptor connection = new_socket();
  for (const Address address(job); connect(connection.get(), address.get(), address.length) != 0;) {
    if (Clock::now() > deadline)
      give_up_joining("rank 0 did not appear on this host", timeout, "between hosts, set HCCL_IF_IP");
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  if (peer_of(connection).uid != getuid())
    throw Error("another user's process claims to be rank 0 of this job");
  const Hello hello{rank, size};
  send(connection.get(), &hello, sizeof hello, MSG_NOSIGNAL);
  Welcome welcome;
  // Rank 0 has a deadline of its own, and knows who is missing.
  if (!receive(connection, welcome, Clock::now() + timeout + Seconds(1)))
    throw Error("rank 0 ended while the ranks were joining");
  if (welcome.refusal[0] != '\0') throw Error("{}", welcome.refusal);
  return {open_in_process(welcome.processes[0], welcome.shared_descriptor),
          {welcome.processes, welcome.processes + size}};
}

}  // namespace

HostJob meet_on_host(uint64_t job, int rank, int size, uint64_t shared_bytes, Seconds timeout) {
  return rank == 0 ? gather_ranks(job, size, shared_bytes, timeout)
                   : visit_rank_zero(job, rank, size, timeout);
}

Descriptor open_in_process(pid_t process, int descriptor) {
  return {open(fmt::format("/proc/{}/fd/{}", process, descriptor).c_str(), O_RDWR | O_CLOEXEC),
          "open another process's memory"};
}

}  // namespace belay
