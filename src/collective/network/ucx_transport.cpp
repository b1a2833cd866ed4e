// The transport between hosts: UCX's active messages, over whatever network it finds.

#include <poll.h>
#include <ucp/api/ucp.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <thread>
#include <utility>

#include "collective/network/entry.h"
#include "collective/network/route.h"
#include "support/error.h"

namespace belay {
namespace {

using Clock = std::chrono::steady_clock;
using Buffer = std::vector<std::byte>;

// Tags of the start-up messages. Those of collectives are hashes.
enum : uint64_t { kHelloTag = 1, kAddressTag, kGoodbyeTag };

struct Envelope {
  uint64_t job;
  uint64_t tag;
  int32_t sender;
  Label label;
};

void require_ok(ucs_status_t status, std::string_view action) {
  if (status != UCS_OK) throw Error("UCX cannot {}: {}", action, ucs_status_string(status));
}

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

class UcxTransport final : public Transport {
 public:
  UcxTransport(Meeting meeting, int rank, int size)
      : Transport(rank, size), meeting_(std::move(meeting)), peers_(size) {
    ucp_config_t* config = nullptr;
    require_ok(ucp_config_read(nullptr, nullptr, &config), "read its settings");
    ucp_config_modify(config, "CM_REUSEADDR", "y");
    const ucp_params_t features{.field_mask = UCP_PARAM_FIELD_FEATURES,
                                .features = UCP_FEATURE_AM | UCP_FEATURE_WAKEUP};
    ucp_context_h context = nullptr;
    const ucs_status_t status = ucp_init(&features, config, &context);
    ucp_config_release(config);
    require_ok(status, "start");
    context_.reset(context);

    const ucp_worker_params_t mode{.field_mask = UCP_WORKER_PARAM_FIELD_THREAD_MODE,
                                   .thread_mode = UCS_THREAD_MODE_SERIALIZED};
    ucp_worker_h worker = nullptr;
    require_ok(ucp_worker_create(context, &mode, &worker), "create a worker");
    worker_.reset(worker);
    require_ok(ucp_worker_get_efd(worker, &wakeup_), "wait for events");
    const ucp_am_handler_param_t handler{.field_mask = UCP_AM_HANDLER_PARAM_FIELD_ID |
                                                       UCP_AM_HANDLER_PARAM_FIELD_CB |
                                                       UCP_AM_HANDLER_PARAM_FIELD_ARG,
                                         .cb = on_arrival,
                                         .arg = this};
    require_ok(ucp_worker_set_am_recv_handler(worker, &handler), "receive");
  }

  ~UcxTransport() override {
    leave();
    drop_undelivered();
  }

  // Every rank sends rank 0 its address, and gets everyone's back.
  void meet(const ucs_sock_addr_t& place, Seconds timeout) {
    ucp_address_t* address = nullptr;
    size_t length = 0;
    require_ok(ucp_worker_get_address(worker_.get(), &address, &length), "find its address");
    const Buffer own(reinterpret_cast<std::byte*>(address), reinterpret_cast<std::byte*>(address) + length);
    ucp_worker_release_address(worker_.get(), address);
    rank() == 0 ? gather_ranks(place, own, timeout) : visit_rank_zero(place, own, timeout);
  }

  std::shared_ptr<Delivery> send(int peer, uint64_t tag, const Label& label, Bytes data) override {
    return send(peers_[peer], tag, label, data);
  }

  bool lends(Bytes) const override { return false; }
  bool is_flushed() override { return true; }

 private:
  struct Link {
    ucp_ep_h endpoint = nullptr;
    std::atomic<ucs_status_t> status = UCS_OK;

    bool is_broken() const { return status != UCS_OK; }
  };
  struct Outgoing {
    Envelope envelope;
    std::shared_ptr<Delivery> delivery = std::make_shared<Delivery>();
  };
  struct Incoming {
    UcxTransport* self;
    Envelope envelope;
    std::shared_ptr<std::byte[]> data;
    size_t bytes;

    void deliver() const {
      self->deliver(envelope.tag, {envelope.sender, envelope.label, {data.get(), bytes}, data});
    }
  };

  void gather_ranks(const ucs_sock_addr_t& place, const Buffer& own, Seconds timeout) {
    const auto on_guest = [](ucp_conn_request_h request, void* self) {
      auto& transport = *static_cast<UcxTransport*>(self);
      transport.connect(transport.first_links_.emplace_back(),
                        {.field_mask = UCP_EP_PARAM_FIELD_CONN_REQUEST, .conn_request = request});
    };
    const ucp_listener_params_t parameters{
        .field_mask = UCP_LISTENER_PARAM_FIELD_SOCK_ADDR | UCP_LISTENER_PARAM_FIELD_CONN_HANDLER,
        .sockaddr = place,
        .conn_handler = {on_guest, this}};
    ucp_listener_h opened = nullptr;
    require_ok(ucp_listener_create(worker_.get(), &parameters, &opened),
               fmt::format("listen at {}, port {} (HCCL_IF_BASE_PORT)", meeting_.host, meeting_.port));
    Owned<ucp_listener> listener(opened, ucp_listener_destroy);

    const auto start = Clock::now();
    std::vector<Message> hellos{{0, {}, own}};
    for (RollCall roll(size()); !roll.is_complete();) {
      if (Clock::now() - start > timeout) roll.time_out(timeout);
      std::optional<Message> hello;
      if (!wait_briefly([&] { return (hello = take(kAnyPeer, kHelloTag)).has_value(); })) continue;
      if (hello->peer == kAnyPeer) hello->peer = static_cast<int>(hellos.size());
      roll.admit(hello->peer, static_cast<int>(hello->label.count));
      connect_by_address(hello->peer, hello->data);
      hellos.push_back(std::move(*hello));
    }
    listener.reset();
    connect_by_address(0, own);
    for (int peer = 1; peer < size(); ++peer) {
      for (const Message& hello : hellos) {
        const auto delivery = send(peer, kAddressTag, {.root = hello.peer}, hello.data);
        wait({}, timeout, [&](std::vector<int>& ranks) {
          if (!delivery->done) ranks.push_back(peer);
        });
      }
    }
  }

  void visit_rank_zero(const ucs_sock_addr_t& place, const Buffer& own, Seconds timeout) {
    const auto start = Clock::now();
    std::string last_failure;
    for (int known = 0; known < size();) {
      if (Clock::now() - start > timeout) {
        give_up_joining(
            fmt::format("rank 0 at {}, port {}, did not gather the job", meeting_.host, meeting_.port),
            timeout, last_failure);
      }
      if (known == 0 && (first_links_.empty() || first_links_.back().is_broken())) {
        if (!first_links_.empty()) {
          // Rank 0 may not be listening yet.
          last_failure = fmt::format("UCX's last failure: {}", ucs_status_string(first_links_.back().status));
          std::this_thread::sleep_for(std::chrono::milliseconds(100));
        }
        for (Link& link : first_links_) close(link, UCP_EP_CLOSE_FLAG_FORCE);
        connect(first_links_.emplace_back(),
                {.field_mask = UCP_EP_PARAM_FIELD_FLAGS | UCP_EP_PARAM_FIELD_SOCK_ADDR,
                 .flags = UCP_EP_PARAMS_FLAGS_CLIENT_SERVER,
                 .sockaddr = place});
        send(first_links_.back(), kHelloTag, {.count = static_cast<uint64_t>(size())}, own);
      }
      std::optional<Message> entry;
      if (!wait_briefly([&] { return (entry = take(0, kAddressTag)).has_value(); })) continue;
      if (std::ranges::equal(entry->data, own)) set_rank(entry->label.root);
      connect_by_address(entry->label.root, entry->data);
      ++known;
    }
  }

  void connect(Link& link, ucp_ep_params_t parameters) {
    parameters.field_mask |= UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE | UCP_EP_PARAM_FIELD_ERR_HANDLER;
    parameters.err_mode = UCP_ERR_HANDLING_MODE_PEER;
    parameters.err_handler = {
        [](void* self, ucp_ep_h, ucs_status_t status) { static_cast<Link*>(self)->status = status; }, &link};
    const ucs_status_t status = ucp_ep_create(worker_.get(), &parameters, &link.endpoint);
    if (status != UCS_OK) link.status = status;
  }

  void connect_by_address(int peer, Bytes address) {
    connect(peers_.at(peer), {.field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS,
                              .address = reinterpret_cast<const ucp_address_t*>(address.data())});
    if (peers_[peer].status == UCS_ERR_UNREACHABLE)
      throw Error("UCX has no network in common with rank {}", peer);
  }

  void close(Link& link, uint32_t flags) {
    if (link.endpoint == nullptr) return;
    const ucp_request_param_t parameters{.op_attr_mask = UCP_OP_ATTR_FIELD_FLAGS, .flags = flags};
    void* request = ucp_ep_close_nbx(std::exchange(link.endpoint, nullptr), &parameters);
    if (!UCS_PTR_IS_PTR(request)) return;
    const auto deadline = Clock::now() + std::chrono::seconds(2);
    while (ucp_request_check_status(request) == UCS_INPROGRESS && Clock::now() < deadline) {
      if (ucp_worker_progress(worker_.get()) == 0) std::this_thread::yield();
    }
    ucp_request_free(request);
  }

  std::shared_ptr<Delivery> send(Link& link, uint64_t tag, const Label& label, Bytes data) {
    auto* outgoing = new Outgoing{{meeting_.job, tag, rank(), label}};
    const auto delivery = outgoing->delivery;
    // A failed send is never done: its link is broken, which the wait for it then reports.
    const auto on_sent = [](void* request, ucs_status_t status, void* user) {
      const std::unique_ptr<Outgoing> sent(static_cast<Outgoing*>(user));
      sent->delivery->done = status == UCS_OK;
      if (request != nullptr) ucp_request_free(request);
    };
    const ucp_request_param_t parameters{
        .op_attr_mask = UCP_OP_ATTR_FIELD_CALLBACK | UCP_OP_ATTR_FIELD_USER_DATA,
        .cb = {.send = on_sent},
        .user_data = outgoing};
    const std::lock_guard lock(mutex_);
    void* request = link.endpoint == nullptr
                        ? UCS_STATUS_PTR(UCS_ERR_NOT_CONNECTED)
                        : ucp_am_send_nbx(link.endpoint, 0, &outgoing->envelope, sizeof(Envelope),
                                          data.data(), data.size(), &parameters);
    if (!UCS_PTR_IS_PTR(request)) on_sent(nullptr, UCS_PTR_STATUS(request), outgoing);
    return delivery;
  }

  static ucs_status_t on_arrival(void* user, const void* header, size_t header_bytes, void* data,
                                 size_t bytes, const ucp_am_recv_param_t* details) {
    auto& self = *static_cast<UcxTransport*>(user);
    Envelope envelope;
    if (header_bytes != sizeof envelope) return UCS_OK;
    std::memcpy(&envelope, header, sizeof envelope);
    if (envelope.job != self.meeting_.job) return UCS_OK;
    if (envelope.tag == kGoodbyeTag) {
      if (envelope.sender != kAnyPeer) self.peers_.at(envelope.sender).status = UCS_ERR_CONNECTION_RESET;
      return UCS_OK;
    }
    auto* incoming = new Incoming{&self, envelope, std::shared_ptr<std::byte[]>(new std::byte[bytes]), bytes};
    const auto on_received = [](void* request, ucs_status_t status, size_t, void* user) {
      const std::unique_ptr<Incoming> received(static_cast<Incoming*>(user));
      if (status == UCS_OK) received->deliver();
      if (request != nullptr) ucp_request_free(request);
    };
    if ((details->recv_attr & UCP_AM_RECV_ATTR_FLAG_RNDV) == 0) {
      std::copy_n(static_cast<const std::byte*>(data), bytes, incoming->data.get());
      on_received(nullptr, UCS_OK, bytes, incoming);
      return UCS_OK;
    }
    const ucp_request_param_t parameters{
        .op_attr_mask = UCP_OP_ATTR_FIELD_CALLBACK | UCP_OP_ATTR_FIELD_USER_DATA,
        .cb = {.recv_am = on_received},
        .user_data = incoming};
    void* request = ucp_am_recv_data_nbx(self.worker_.get(), data, incoming->data.get(), bytes, &parameters);
    if (!UCS_PTR_IS_PTR(request)) on_received(nullptr, UCS_PTR_STATUS(request), bytes, incoming);
    return UCS_INPROGRESS;
  }

  void progress() override {
    const std::lock_guard lock(mutex_);
    while (ucp_worker_progress(worker_.get()) > 0) ++activity_;
  }

  uint32_t activity() override { return activity_; }

  void doze(uint32_t seen_activity) override {
    std::unique_lock lock(mutex_);
    if (activity_ != seen_activity || ucp_worker_arm(worker_.get()) != UCS_OK) return;
    lock.unlock();
    // Another thread may take the event that this one waits for, so the sleep is short.
    pollfd event{wakeup_, POLLIN};
    poll(&event, 1, 5);
  }

  bool has_left(int peer) override { return peers_[peer].is_broken(); }

  void leave() override {
    for (Link& link : peers_) {
      if (!link.is_broken()) send(link, kGoodbyeTag, {}, {});
    }
    const std::lock_guard lock(mutex_);
    for (Link& link : peers_) close(link, link.is_broken() ? UCP_EP_CLOSE_FLAG_FORCE : 0);
    for (Link& link : first_links_) close(link, UCP_EP_CLOSE_FLAG_FORCE);
  }

  const Meeting meeting_;
  std::vector<Link> peers_;
  std::deque<Link> first_links_;  // Through rank 0's listener.
  std::mutex mutex_;
  std::atomic<uint32_t> activity_ = 0;
  Owned<ucp_context> context_{nullptr, ucp_cleanup};
  Owned<ucp_worker> worker_{nullptr, ucp_worker_destroy};
  int wakeup_ = -1;
};

}  // namespace
}  // namespace belay

belay::Transport* belay_join_network(const belay::Meeting& meeting, int rank, int size,
                                     belay::Seconds timeout) {
  const belay::SocketAddress root = await_route(meeting, timeout);
  auto transport = std::make_unique<belay::UcxTransport>(meeting, rank, size);
  transport->meet({root->ai_addr, root->ai_addrlen}, timeout);
  return transport.release();
}
