#include "belay/instructions/queue.h"

#include <algorithm>
#include <forward_list>
#include <utility>

#include "device/channel.h"
#include "device/core.h"

namespace belay {
namespace {

struct QueueBuffer : Buffer {
  Channel filled;
  Channel emptied;
  QueueBuffer* following = nullptr;  // A queue's buffers form a ring.
  QueueBuffer* made_next = nullptr;  // All that it ever had stay, as tensors and held waits point to them.
  int32_t tag = 0;
};

QueueBuffer& record_of(const Buffer& buffer) {
  return const_cast<QueueBuffer&>(static_cast<const QueueBuffer&>(buffer));
}

}  // namespace

class Queue {
 public:
  // A core has no more buffers than this.
  static constexpr uint32_t kMostQueued = 64;

  explicit Queue(Queue* older) : older(older) {}

  uint32_t queued_count() const { return put - taken; }
  QueueBuffer*& queued(uint32_t number) { return ring[number % kMostQueued]; }

  template <class Visit>
  void for_each_buffer(const Visit& visit) const {
    QueueBuffer* buffer = first;
    for (int32_t i = 0; i < buffer_count; ++i, buffer = buffer->following) visit(*buffer);
  }

  Queue* older;
  const void* owner;
  bool retired;
  Space space;
  QueueRoute route;
  uint32_t depth;  // 0 if tensors are handled in place, and never really queued.
  int32_t buffer_count = 0;
  uint32_t put = 0, taken = 0;
  QueueBuffer *first = nullptr, *last = nullptr;
  QueueBuffer* next = nullptr;  // The first to try when allocating.
  QueueBuffer* ring[kMostQueued];
};

namespace {

// Each block makes its queues anew, and the heap would take longer over that than a few tiles do.
struct Queues {
  Queues() {}

  template <class T, class... Args>
  T* make(Args... args) {
    static_assert(std::is_trivially_destructible_v<T>);
    static_assert(sizeof(T) % alignof(void*) == 0 && alignof(T) == alignof(void*));
    if (sizeof(T) > sizeof room - used) [[unlikely]]
      return new (from_heap(sizeof(T))) T(args...);
    return new (room + std::exchange(used, used + sizeof(T))) T(args...);
  }

  __attribute__((noinline)) std::byte* from_heap(size_t bytes) {
    return overflow.emplace_front(new std::byte[bytes]).get();
  }

  Queue* newest = nullptr;
  size_t used = 0;
  alignas(void*) std::byte room[8192];
  std::forward_list<std::unique_ptr<std::byte[]>> overflow;
};

inline Queue& initialised(const Call& call, Queue* queue) {
  if (queue == nullptr) [[unlikely]]
    abort_launch(call, Rule::QueueMisuse, "the queue has no memory: InitBuffer was not called for it");
  return *queue;
}

bool is_allocated(const Buffer* buffer) { return buffer != nullptr && !buffer->released; }

__attribute__((cold, noinline)) void report_not_allocated(const Call& call, const Buffer* buffer) {
  report(call, Rule::QueueMisuse, Severity::Error, "the tensor {}",
         buffer ? "was already freed" : "did not come from a queue's AllocTensor");
}

__attribute__((always_inline)) inline void await_emptied(const Call& call, const Queue& queue,
                                                         QueueBuffer& buffer) {
  if (buffer.emptied.balance() > 0) buffer.emptied.wait(call, queue.route.producer, "a buffer to be freed");
}

__attribute__((noinline)) void skip_to_free_buffer(const Call& call, Queue& queue) {
  for (int32_t tries = queue.buffer_count; tries > 0; --tries, queue.next = queue.next->following) {
    if (queue.next->released) return;
  }
  abort_launch(call, Rule::QueueMisuse, "all {} buffers of the queue are in use; FreeTensor gives one back",
               queue.buffer_count);
}

__attribute__((always_inline)) inline void put(const Call& call, Queue& queue, const Buffer& buffer,
                                               Pipe producer) {
  queue.queued(queue.put++) = &record_of(buffer);
  record_of(buffer).filled.signal(call, producer);
}

// For a queue of depth 0, or a mistake.
__attribute__((noinline)) bool enqueue_past_depth(const Call& call, Queue& queue, const Buffer* buffer,
                                                  Pipe producer) {
  if (!is_allocated(buffer)) return report_not_allocated(call, buffer), false;
  const bool has_room = queue.depth == 0;
  if (queue.queued_count() == Queue::kMostQueued) {
    abort_launch(call, Rule::QueueMisuse, "{} tensors are in the queue, and none was taken out",
                 Queue::kMostQueued);
  }
  if (!has_room)
    report(call, Rule::QueueMisuse, Severity::Error, "the queue is full: its depth is {}", queue.depth);
  put(call, queue, *buffer, producer);
  return has_room;
}

__attribute__((noinline)) void move_to_front(const Call& call, Queue& queue, const Buffer* buffer) {
  uint32_t place = queue.taken;
  while (place != queue.put && queue.queued(place) != buffer) ++place;
  if (place == queue.put) abort_launch(call, Rule::QueueMisuse, "the tensor is not in the queue");
  for (; place != queue.taken; --place) std::swap(queue.queued(place), queue.queued(place - 1));
}

}  // namespace

Queue* create_queue(const Call& call, const void* owner, Space space, QueueRoute route, int32_t depth) {
  Queues& queues = call.core->state<Queues>();
  // Kernels that reset their pipe in a loop would otherwise grow without bound.
  Queue* queue = queues.newest;
  while (queue && !(queue->retired && queue->owner == owner && queue->queued_count() == 0))
    queue = queue->older;
  if (queue != nullptr) {
    reclaim_buffers(call, queue);
  } else {
    queue = queues.newest = queues.make<Queue>(queues.newest);
  }
  queue->owner = owner;
  queue->retired = false;
  queue->space = space;
  queue->route = route;
  queue->depth = std::min<uint32_t>(depth, Queue::kMostQueued);
  queue->buffer_count = 0;
  queue->last = queue->next = nullptr;
  return queue;
}

void add_buffer(const Call& call, Queue* given, Slice slice) {
  Queue& queue = initialised(call, given);
  QueueBuffer*& buffer = queue.last ? queue.last->made_next : queue.first;
  if (buffer == nullptr) buffer = call.core->state<Queues>().make<QueueBuffer>();
  std::byte* begin = call.core->memory(queue.space).begin + slice.offset;
  static_cast<Buffer&>(*buffer) = {{begin, begin + slice.bytes}, queue.space, true};
  if (queue.last) queue.last->following = buffer;
  queue.next = buffer->following = queue.first;
  queue.last = buffer;
  ++queue.buffer_count;
}

void retire_queues(const Call& call) {
  for (Queue* queue = call.core->state<Queues>().newest; queue; queue = queue->older) queue->retired = true;
}

const Buffer& allocate_buffer(const Call& call, Queue* given) {
  Queue& queue = initialised(call, given);
  if (queue.next == nullptr || !queue.next->released) [[unlikely]]
    skip_to_free_buffer(call, queue);
  QueueBuffer& buffer = *std::exchange(queue.next, queue.next->following);
  buffer.released = false;
  await_emptied(call, queue, buffer);
  return buffer;
}

void free_buffer(const Call& call, Queue* queue, const Buffer* buffer) {
  const Pipe consumer = initialised(call, queue).route.consumer;
  if (!is_allocated(buffer)) return report_not_allocated(call, buffer);
  record_of(*buffer).released = true;
  record_of(*buffer).emptied.signal(call, consumer);
}

bool enqueue(const Call& call, Queue* given, const Buffer* buffer, Pipe producer) {
  Queue& queue = initialised(call, given);
  if (!is_allocated(buffer) || queue.queued_count() >= queue.depth) [[unlikely]]
    return enqueue_past_depth(call, queue, buffer, producer);
  put(call, queue, *buffer, producer);
  return true;
}

const Buffer& dequeue(const Call& call, Queue* given, Pipe consumer, const Buffer* buffer) {
  Queue& queue = initialised(call, given);
  if (buffer != nullptr) [[unlikely]]
    move_to_front(call, queue, buffer);
  if (queue.queued_count() == 0) [[unlikely]]
    abort_launch(call, Rule::QueueMisuse, "the queue is empty");
  QueueBuffer& taken = *queue.queued(queue.taken++);
  taken.filled.wait(call, consumer, "a tensor to be queued");
  return taken;
}

void reclaim_buffers(const Call& call, Queue* queue) {
  initialised(call, queue).for_each_buffer([&](QueueBuffer& buffer) { await_emptied(call, *queue, buffer); });
}

int32_t queued_count(const Queue* queue) { return queue ? queue->queued_count() : 0; }

bool has_free_buffer(const Queue* queue) {
  bool found = false;
  if (queue) queue->for_each_buffer([&](const Buffer& buffer) { found |= buffer.released; });
  return found;
}

int32_t& user_tag(const Buffer& buffer) { return record_of(buffer).tag; }

}  // namespace belay
