// Host functions that run in a stream's order.

#include <pthread.h>

#include "entry.h"

using namespace belay;

namespace {

// Callbacks on their way to the threads that have subscribed to streams.
class PostOffice {
 public:
  void subscribe(const Stream& stream, uint64_t thread) {
    const std::lock_guard lock(mutex_);
    if (!subscribers_.emplace(stream.handle(), thread).second)
      throw Error("the stream already has a subscriber");
  }

  void unsubscribe(const Stream& stream, uint64_t thread) {
    if (subscriber(stream) != thread) throw Error("that thread is not subscribed to the stream");
    const std::lock_guard lock(mutex_);
    subscribers_.erase(stream.handle());
  }

  std::optional<uint64_t> subscriber(const Stream& stream) {
    const std::lock_guard lock(mutex_);
    const auto entry = subscribers_.find(stream.handle());
    return entry != subscribers_.end() ? std::optional(entry->second) : std::nullopt;
  }

  // A task that hands the call to `thread`.
  Task delivery(uint64_t thread, Task call, bool blocks) {
    return [=, this] {
      const auto done = std::make_shared<std::atomic<bool>>(false);
      post(thread, [=] {
        call();
        *done = true;
      });
      if (blocks) Stream::block_until([&] { return done->load(); });
    };
  }

  void post(uint64_t thread, Task callback) {
    const std::lock_guard lock(mutex_);
    mail_[thread].push_back(std::move(callback));
    posted_.notify_all();
  }

  Task collect(uint64_t thread, Timeout timeout) {
    std::unique_lock lock(mutex_);
    std::deque<Task>& mail = mail_[thread];
    const auto has_mail = [&] { return !mail.empty(); };
    if (!timeout) {
      posted_.wait(lock, has_mail);
    } else if (!posted_.wait_for(lock, *timeout, has_mail)) {
      throw StatusError(Status::CallbackTimeout, "no callback came in {} ms", timeout->count());
    }
    Task callback = std::move(mail.front());
    mail.pop_front();
    return callback;
  }

 private:
  std::mutex mutex_;
  std::condition_variable posted_;
  std::map<const void*, uint64_t> subscribers_;
  std::map<uint64_t, std::deque<Task>> mail_;
};

// A stream may have a subscriber for each.
enum class Mail : uint8_t { Reports, HostFunctions };

PostOffice& post_office(Mail kind) {
  claim_process();
  static auto* const offices = new PostOffice[2];
  return offices[static_cast<int>(kind)];
}

aclError subscribe(const char* api, Mail kind, uint64_t thread, aclrtStream stream) {
  return status_of(api, [&] { post_office(kind).subscribe(*find_stream(stream), thread); });
}

aclError unsubscribe(const char* api, Mail kind, uint64_t thread, aclrtStream stream) {
  return status_of(api, [&] { post_office(kind).unsubscribe(*find_stream(stream), thread); });
}

aclError process(const char* api, Mail kind, int32_t timeout) {
  return status_of(api, [&] { post_office(kind).collect(pthread_self(), timeout_from(timeout))(); });
}

}  // namespace

aclError aclrtLaunchHostFunc(aclrtStream stream, aclrtHostFunc fn, void* args) {
  return status_of(__func__, [&] {
    const auto found = find_stream(stream);
    const Task call = std::bind_front(non_null(fn, "fn"), args);
    PostOffice& office = post_office(Mail::HostFunctions);
    const auto thread = office.subscriber(*found);
    found->submit(thread ? office.delivery(*thread, call, true) : call);
  });
}

aclError aclrtLaunchCallback(aclrtCallback fn, void* userData, aclrtCallbackBlockType blockType,
                             aclrtStream stream) {
  return status_of(__func__, [&] {
    const auto found = find_stream(stream);
    const Task call = std::bind_front(non_null(fn, "fn"), userData);
    for (const Mail kind : {Mail::Reports, Mail::HostFunctions}) {
      if (const auto thread = post_office(kind).subscriber(*found)) {
        found->submit(post_office(kind).delivery(*thread, call, blockType == ACL_CALLBACK_BLOCK));
        return;
      }
    }
    throw StatusError(Status::NotSubscribed,
                      "no thread is subscribed to the stream; call aclrtSubscribeReport");
  });
}

aclError aclrtSubscribeReport(uint64_t threadId, aclrtStream stream) {
  return subscribe(__func__, Mail::Reports, threadId, stream);
}

aclError aclrtUnSubscribeReport(uint64_t threadId, aclrtStream stream) {
  return unsubscribe(__func__, Mail::Reports, threadId, stream);
}

aclError aclrtProcessReport(int32_t timeout) { return process(__func__, Mail::Reports, timeout); }

aclError aclrtSubscribeHostFunc(uint64_t hostFuncThreadId, aclrtStream exeStream) {
  return subscribe(__func__, Mail::HostFunctions, hostFuncThreadId, exeStream);
}

aclError aclrtUnSubscribeHostFunc(uint64_t hostFuncThreadId, aclrtStream exeStream) {
  return unsubscribe(__func__, Mail::HostFunctions, hostFuncThreadId, exeStream);
}

aclError aclrtProcessHostFunc(int32_t timeout) { return process(__func__, Mail::HostFunctions, timeout); }
