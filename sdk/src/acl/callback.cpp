// Host functions that run in a stream's order.

#include <pthread.h>

#include "entry.h"

using namespace belay;

namespace {

// Callbacks on their way to the threads that have subscribed to streams and call aclrtProcessReport.
class PostOffice {
 public:
  void subscribe(const Stream& stream, uint64_t thread) {
    const std::lock_guard lock(mutex_);
    if (!subscribers_.emplace(stream.handle(), thread).second)
      throw Error("the stream already has a subscriber");
  }

  void unsubscribe(const Stream& stream, uint64_t thread) {
    if (subscriber(stream) != thread) throw Error("another thread is subscribed to the stream");
    const std::lock_guard lock(mutex_);
    subscribers_.erase(stream.handle());
  }

  uint64_t subscriber(const Stream& stream) {
    const std::lock_guard lock(mutex_);
    const auto entry = subscribers_.find(stream.handle());
    if (entry != subscribers_.end()) return entry->second;
    throw StatusError(Status::NotSubscribed,
                      "no thread is subscribed to the stream; call aclrtSubscribeReport");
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

PostOffice& post_office() {
  claim_process();
  static auto* const office = new PostOffice;
  return *office;
}

}  // namespace

aclError aclrtLaunchHostFunc(aclrtStream stream, aclrtHostFunc fn, void* args) {
  return status_of(__func__,
                   [&] { find_stream(stream)->submit([call = non_null(fn, "fn"), args] { call(args); }); });
}

aclError aclrtSubscribeReport(uint64_t threadId, aclrtStream stream) {
  return status_of(__func__, [&] { post_office().subscribe(*find_stream(stream), threadId); });
}

aclError aclrtUnSubscribeReport(uint64_t threadId, aclrtStream stream) {
  return status_of(__func__, [&] { post_office().unsubscribe(*find_stream(stream), threadId); });
}

aclError aclrtLaunchCallback(aclrtCallback fn, void* userData, aclrtCallbackBlockType blockType,
                             aclrtStream stream) {
  return status_of(__func__, [&] {
    const auto found = find_stream(stream);
    found->submit(
        [call = non_null(fn, "fn"), userData, blockType, thread = post_office().subscriber(*found)] {
          const auto done = std::make_shared<std::atomic<bool>>(false);
          post_office().post(thread, [=] {
            call(userData);
            *done = true;
          });
          if (blockType == ACL_CALLBACK_BLOCK) Stream::block_until([&] { return done->load(); });
        });
  });
}

aclError aclrtProcessReport(int32_t timeout) {
  return status_of(__func__, [&] { post_office().collect(pthread_self(), timeout_from(timeout))(); });
}

aclError aclrtSubscribeHostFunc(uint64_t hostFuncThreadId, aclrtStream exeStream) {
  return aclrtSubscribeReport(hostFuncThreadId, exeStream);
}

aclError aclrtUnSubscribeHostFunc(uint64_t hostFuncThreadId, aclrtStream exeStream) {
  return aclrtUnSubscribeReport(hostFuncThreadId, exeStream);
}

aclError aclrtProcessHostFunc(int32_t timeout) { return aclrtProcessReport(timeout); }
