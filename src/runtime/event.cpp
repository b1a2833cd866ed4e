#include "runtime/event.h"

#include "runtime/status.h"

namespace belay {

struct Event::Record {
  std::shared_ptr<Stream> stream;
  std::shared_ptr<Recording> recording;
  uint64_t position = 0;
  std::chrono::steady_clock::time_point time;
};

void Event::record(Stream& stream) {
  const auto record = std::make_shared<Record>();
  record->stream = stream.shared_from_this();
  record->recording = stream.recording();
  if (!record->recording) {
    record->position = stream.submit([record] { record->time = std::chrono::steady_clock::now(); });
  }
  const std::lock_guard lock(mutex_);
  latest_ = record;
}

void Event::reset() {
  const std::lock_guard lock(mutex_);
  latest_ = nullptr;
}

void Event::block(Stream& stream) const {
  const auto record = latest();
  if (!record) return;
  if (record->recording) {
    // The waiting stream joins the capture, whose single order keeps the dependency.
    if (record->stream->recording() == record->recording) stream.set_recording(record->recording);
  } else if (!record->stream->has_reached(record->position)) {
    stream.submit([record] { record->stream->wait_for(record->position); });
  }
}

bool Event::is_complete() const {
  const auto record = latest();
  return !record || record->stream->has_reached(record->position);
}

void Event::synchronize(Timeout timeout) const {
  const auto record = latest();
  if (!record) return;
  if (!record->stream->wait_for(record->position, timeout)) {
    throw StatusError(Status::EventTimeout, "the event was not reached in {} ms", timeout->count());
  }
  record->stream->rethrow_failure();
}

std::chrono::steady_clock::time_point Event::time() const {
  const auto record = latest();
  if (!record) throw Error("the event was never recorded");
  if (!record->stream->has_reached(record->position)) {
    throw StatusError(Status::EventNotComplete, "the event has not been reached yet; synchronise it first");
  }
  return record->time;
}

std::shared_ptr<const Event::Record> Event::latest() const {
  const std::lock_guard lock(mutex_);
  return latest_;
}

void Notify::record(Stream& stream) const {
  stream.submit([flag = flag] { *flag = true; });
}

void Notify::wait_and_reset(Stream& stream, Timeout timeout) const {
  stream.submit(
      [flag = flag, timeout] { Stream::block_until([&] { return flag->exchange(false); }, timeout); });
}

}  // namespace belay
