// Streams, and the events, notifies and memory values that order them.

#include "entry.h"
#include "runtime/event.h"
#include "runtime/memory.h"

using namespace belay;

namespace {

constexpr uint32_t kLeastPriority = 7;

void* create_stream(uint32_t priority, uint32_t flags) {
  const auto stream = Stream::create(current_context()->device());
  stream->attributes().priority = std::min(priority, kLeastPriority);
  stream->attributes().flags = flags;
  return stream->handle();
}

std::shared_ptr<Stream> destroyable_stream(aclrtStream handle) {
  auto stream = Handles<Stream>::get(handle);
  for (const auto& context : Handles<Context>::all()) {
    if (context->default_stream() == stream) throw Error("a context's default stream cannot be destroyed");
  }
  return stream;
}

void synchronize(aclrtStream handle, Timeout timeout) {
  const auto stream = find_stream(handle);
  if (stream->recording()) throw StatusError(Status::Capturing, "the stream is being captured");
  stream->synchronize(timeout);
}

std::atomic_ref<uint64_t> value_at(void* address) {
  check_range("devAddr", address, sizeof(uint64_t));
  if (reinterpret_cast<uintptr_t>(address) % sizeof(uint64_t) != 0)
    throw Error("devAddr is not aligned to 8 bytes");
  return std::atomic_ref(*static_cast<uint64_t*>(address));
}

bool satisfies(uint64_t seen, uint32_t condition, uint64_t value) {
  switch (condition) {
    case ACL_STREAM_WAIT_VALUE_GEQ:
      return static_cast<int64_t>(seen - value) >= 0;
    case ACL_STREAM_WAIT_VALUE_EQ:
      return seen == value;
    case ACL_STREAM_WAIT_VALUE_AND:
      return (seen & value) != 0;
    default:
      return ~(seen | value) != 0;
  }
}

template <class T>
aclError create(const char* api, void** handle) {
  return answer(api, handle, [] {
    current_context();
    return Handles<T>::add(std::make_shared<T>());
  });
}

std::shared_ptr<Event> find_event(aclrtEvent handle) { return Handles<Event>::get(handle); }

}  // namespace

aclError aclrtCreateStream(aclrtStream* stream) {
  return answer(__func__, stream, [] { return create_stream(0, 0); });
}

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t priority, uint32_t flag) {
  return answer(__func__, stream, [&] { return create_stream(priority, flag); });
}

aclError aclrtDestroyStream(aclrtStream stream) {
  return status_of(__func__, [&] {
    const auto found = destroyable_stream(stream);
    found->wait_for(found->end());
    found->destroy();
    found->rethrow_failure();
  });
}

aclError aclrtDestroyStreamForce(aclrtStream stream) {
  return status_of(__func__, [&] {
    // On the card a small kernel is over by the time of this call, and programs count on its output.
    const auto doomed = destroyable_stream(stream);
    doomed->wait_for(doomed->end(), std::chrono::milliseconds(500));
    doomed->destroy();
  });
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
  return status_of(__func__, [&] { synchronize(stream, {}); });
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout) {
  return status_of(__func__, [&] { synchronize(stream, timeout_from(timeout)); });
}

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
  return answer(__func__, status, [&] {
    return find_stream(stream)->is_idle() ? ACL_STREAM_STATUS_COMPLETE : ACL_STREAM_STATUS_NOT_READY;
  });
}

aclError aclrtStreamAbort(aclrtStream stream) {
  return status_of(__func__, [&] { find_stream(stream)->abort(); });
}

aclError aclrtStreamGetId(aclrtStream stream, int32_t* streamId) {
  return answer(__func__, streamId, [&] { return number_of(find_stream(stream)->handle()); });
}

aclError aclrtStreamGetPriority(aclrtStream stream, uint32_t* priority) {
  return answer(__func__, priority, [&] { return find_stream(stream)->attributes().priority.load(); });
}

aclError aclrtStreamGetFlags(aclrtStream stream, uint32_t* flags) {
  return answer(__func__, flags, [&] { return find_stream(stream)->attributes().flags.load(); });
}

aclError aclrtDeviceGetStreamPriorityRange(int32_t* leastPriority, int32_t* greatestPriority) {
  if (leastPriority != nullptr) *leastPriority = kLeastPriority;
  if (greatestPriority != nullptr) *greatestPriority = 0;
  return ACL_SUCCESS;
}

aclError aclrtSetStreamFailureMode(aclrtStream stream, uint64_t mode) {
  return status_of(__func__,
                   [&] { find_stream(stream)->attributes().stop_on_failure = mode == ACL_STOP_ON_FAILURE; });
}

aclError aclrtValueWrite(void* devAddr, uint64_t value, uint32_t, aclrtStream stream) {
  return status_of(__func__,
                   [&] { find_stream(stream)->submit([word = value_at(devAddr), value] { word = value; }); });
}

aclError aclrtValueWait(void* devAddr, uint64_t value, uint32_t flag, aclrtStream stream) {
  return status_of(__func__, [&] {
    if (flag > ACL_STREAM_WAIT_VALUE_NOR) throw Error("flag is {}, and no ACL_STREAM_WAIT_VALUE_* is", flag);
    find_stream(stream)->submit([word = value_at(devAddr), value, flag] {
      Stream::block_until([&] { return satisfies(word, flag, value); });
    });
  });
}

aclError aclrtCreateEvent(aclrtEvent* event) { return create<Event>(__func__, event); }

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t) { return create<Event>(__func__, event); }

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t) { return create<Event>(__func__, event); }

aclError aclrtDestroyEvent(aclrtEvent event) {
  return status_of(__func__, [&] { Handles<Event>::remove(event); });
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return status_of(__func__, [&] { find_event(event)->record(*find_stream(stream)); });
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  return status_of(__func__, [&] {
    find_stream(stream);
    find_event(event)->reset();
  });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return status_of(__func__, [&] { find_event(event)->block(*find_stream(stream)); });
}

aclError aclrtQueryEvent(aclrtEvent event, aclrtEventStatus* status) {
  return answer(__func__, status, [&] {
    return find_event(event)->is_complete() ? ACL_EVENT_STATUS_COMPLETE : ACL_EVENT_STATUS_NOT_READY;
  });
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  return answer(__func__, status, [&] {
    return find_event(event)->is_complete() ? ACL_EVENT_RECORDED_STATUS_COMPLETE
                                            : ACL_EVENT_RECORDED_STATUS_NOT_READY;
  });
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  return status_of(__func__, [&] { find_event(event)->synchronize(); });
}

aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t timeout) {
  return status_of(__func__, [&] { find_event(event)->synchronize(timeout_from(timeout)); });
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent) {
  return answer(__func__, ms, [&] {
    return std::chrono::duration<float, std::milli>(find_event(endEvent)->time() -
                                                    find_event(startEvent)->time())
        .count();
  });
}

aclError aclrtEventGetTimestamp(aclrtEvent event, uint64_t* timestamp) {
  return answer(__func__, timestamp,
                [&] { return find_event(event)->time().time_since_epoch() / std::chrono::microseconds(1); });
}

aclError aclrtCreateNotify(aclrtNotify* notify, uint64_t) { return create<Notify>(__func__, notify); }

aclError aclrtDestroyNotify(aclrtNotify notify) {
  return status_of(__func__, [&] { Handles<Notify>::remove(notify); });
}

aclError aclrtRecordNotify(aclrtNotify notify, aclrtStream stream) {
  return status_of(__func__, [&] { Handles<Notify>::get(notify)->record(*find_stream(stream)); });
}

aclError aclrtWaitAndResetNotify(aclrtNotify notify, aclrtStream stream, uint32_t timeout) {
  return status_of(__func__, [&] {
    const Timeout limit = timeout == 0 ? Timeout() : std::chrono::seconds(timeout);
    Handles<Notify>::get(notify)->wait_and_reset(*find_stream(stream), limit);
  });
}
