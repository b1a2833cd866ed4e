#include "belay/instructions/queue.h"

#include <algorithm>
#include <list>
#include <memory_resource>
#include <ranges>

#include "device/channel.h"
#include "device/core.h"

namespace belay {
namespace {

struct QueueBuffer : Buffer {
  Channel filled;
  Channel emptied;
  QueueBuffer* following = nullptr;  // A queue's buffers form a ring.
  int32_t tag = 0;
};

QueueBuffer& record_of(const Buffer& buffer) {
  return const_cast<QueueBuffer&>(static_cast<const QueueBuffer&>(buffer));
}

}  // namespace

class Queue {
 public:
  // A core has no more buffers than this.
  static constexpr int32_t kMostQueued = 64;

  explicit Queue(std::pmr::memory_resource* memory) : records(memory) {}

  const void* owner;
  bool retired;
  Space space;
  QueueRoute route;
  int32_t depth;  // 0 if tensors are handled in place, and never really queued.
  int32_t buffer_count = 0;
  int32_t queued_count = 0;
  QueueBuffer* next = nullptr;          // The first to try when allocating.
  std::pmr::list<QueueBuffer> records;  // Never shrinks: tensors and held waits point into it.
  QueueBuffer* queued[kMostQueued];     // Oldest first.
};

namespace {

// Each block makes its queues anew, and the heap would take longer over that than a few tiles do.
struct Queues {
  Queues() {}

  std::byte room[8192];
  std::pmr::monotonic_buffer_resource memory{room, sizeof room};
  std::pmr::list<Queue> all{&memory};
};

inline Queue& initialised(const Call& call, Queue* queue) {
  if (queue == nullptr) [[unlikely]]
    abort_launch(call, Rule::QueueMisuse, "the queue has no memory: InitBuffer was not called for it");
  return *queue;
}

inline bool require_allocated(const Call& call, const Buffer* buffer) {
  if (buffer != nullptr && !buffer->released) [[likely]]
    return true;
  report(call, Rule::QueueMisuse, Severity::Error, "the tensor {}",
         buffer ? "was already freed" : "did not come from a queue's AllocTensor");
  return false;
}

__attribute__((always_inline)) inline void await_emptied(const Call& call, const Queue& queue,
                                                         QueueBuffer& buffer) {
  if (buffer.emptied.balance() > 0) buffer.emptied.wait(call, queue.route.producer, "a buffer to be freed");
}

}  // namespace

Queue* create_queue(const Call& call, const void* owner, Space space, QueueRoute route, int32_t depth) {
  Queues& queues = call.core->state<Queues>();
  // Kernels that reset their pipe in a loop would otherwise grow without bound.
  const auto old = std::ranges::find_if(
      queues.all, [&](const Queue& q) { return q.retired && q.owner == owner && q.queued_count == 0; });
  Queue& queue = old != queues.all.end() ? *old : queues.all.emplace_back(&queues.memory);
  reclaim_buffers(call, &queue);
  queue.owner = owner;
  queue.retired = false;
  queue.space = space;
  queue.route = route;
  queue.depth = depth;
  queue.buffer_count = 0;
  return &queue;
}

void add_buffer(const Call& call, Queue* queue, Slice slice) {
  auto& records = initialised(call, queue).records;
  const int32_t index = queue->buffer_count++;
  if (index == std::ssize(records)) records.emplace_back();
  const auto buffer = std::next(records.begin(), index);
  std::byte* begin = call.core->memory(queue->space).begin + slice.offset;
  static_cast<Buffer&>(*buffer) = {{begin, begin + slice.bytes}, queue->space, true};
  queue->next = buffer->following = &records.front();
  if (index > 0) std::prev(buffer)->following = &*buffer;
}

void retire_queues(const Call& call) {
  for (Queue& queue : call.core->state<Queues>().all) queue.retired = true;
}

const Buffer& allocate_buffer(const Call& call, Queue* queue) {
  for (int32_t tries = initialised(call, queue).buffer_count; tries > 0; --tries) {
    QueueBuffer& buffer = *std::exchange(queue->next, queue->next->following);
    if (!buffer.released) continue;
    buffer.released = false;
    await_emptied(call, *queue, buffer);
    return buffer;
  }
  abort_launch(call, Rule::QueueMisuse, "all {} buffers of the queue are in use; FreeTensor gives one back",
               queue->buffer_count);
}

void free_buffer(const Call& call, Queue* queue, const Buffer* buffer) {
  const Pipe consumer = initialised(call, queue).route.consumer;
  if (!require_allocated(call, buffer)) return;
  record_of(*buffer).released = true;
  record_of(*buffer).emptied.signal(call, consumer);
}

bool enqueue(const Call& call, Queue* queue, const Buffer* buffer, Pipe producer) {
  const int32_t place = initialised(call, queue).queued_count;
  if (!require_allocated(call, buffer)) return false;
  const bool has_room = queue->depth == 0 || place < queue->depth;
  if (!has_room) [[unlikely]]
    report(call, Rule::QueueMisuse, Severity::Error, "the queue is full: its depth is {}", queue->depth);
  if (place == Queue::kMostQueued) [[unlikely]]
    abort_launch(call, Rule::QueueMisuse, "{} tensors are in the queue, and none was taken out",
                 Queue::kMostQueued);
  queue->queued[queue->queued_count++] = &record_of(*buffer);
  record_of(*buffer).filled.signal(call, producer);
  return has_room;
}

const Buffer& dequeue(const Call& call, Queue* queue, Pipe consumer, const Buffer* buffer) {
  QueueBuffer** entry = initialised(call, queue).queued;
  QueueBuffer** const end = entry + queue->queued_count;
  if (buffer != nullptr) entry = std::find(entry, end, buffer);
  if (entry == end) [[unlikely]]
    abort_launch(call, Rule::QueueMisuse, "{}",
                 buffer ? "the tensor is not in the queue" : "the queue is empty");
  QueueBuffer& taken = **entry;
  std::copy(entry + 1, end, entry);
  --queue->queued_count;
  taken.filled.wait(call, consumer, "a tensor to be queued");
  return taken;
}

void reclaim_buffers(const Call& call, Queue* queue) {
  const int32_t count = initialised(call, queue).buffer_count;
  for (QueueBuffer& buffer : std::views::take(queue->records, count)) await_emptied(call, *queue, buffer);
}

int32_t queued_count(const Queue* queue) { return queue ? queue->queued_count : 0; }

bool has_free_buffer(const Queue* queue) {
  return queue &&
         std::ranges::any_of(std::views::take(queue->records, queue->buffer_count), &Buffer::released);
}

int32_t& user_tag(const Buffer& buffer) { return record_of(buffer).tag; }

}  // namespace belay
