#include "belay/instructions/queue.h"

#include <algorithm>
#include <list>
#include <memory_resource>

#include "device/channel.h"
#include "device/core.h"

namespace belay {
namespace {

struct QueueBuffer : Buffer {
  Channel filled;
  Channel emptied;
  int32_t tag = 0;
};

QueueBuffer& record_of(const Buffer& buffer) {
  return const_cast<QueueBuffer&>(static_cast<const QueueBuffer&>(buffer));
}

}  // namespace

class Queue {
 public:
  explicit Queue(std::pmr::memory_resource* memory) : records(memory), buffers(memory), queued(memory) {}

  const void* owner;
  bool retired;
  Space space;
  QueueRoute route;
  int32_t depth;                        // 0 if tensors are handled in place, and never really queued.
  std::pmr::list<QueueBuffer> records;  // Never shrinks: tensors and held waits point into it.
  std::pmr::vector<QueueBuffer*> buffers;
  std::pmr::vector<QueueBuffer*> queued;
  size_t next = 0;
};

namespace {

// Each block makes its queues anew, and the heap would take longer over that than a few tiles do.
struct Queues {
  Queues() {}

  std::byte room[4096];
  std::pmr::monotonic_buffer_resource memory{room, sizeof room};
  std::pmr::list<Queue> all{&memory};
};

Queue& initialised(const Call& call, Queue* queue) {
  if (queue == nullptr) [[unlikely]]
    abort_launch(call, Rule::QueueMisuse, "the queue has no memory: InitBuffer was not called for it");
  return *queue;
}

bool require_allocated(const Call& call, const Buffer* buffer) {
  if (buffer != nullptr && !buffer->released) [[likely]]
    return true;
  report(call, Rule::QueueMisuse, Severity::Error, "the tensor {}",
         buffer ? "was already freed" : "did not come from a queue's AllocTensor");
  return false;
}

}  // namespace

Queue* create_queue(const Call& call, const void* owner, Space space, QueueRoute route, int32_t depth) {
  Queues& queues = call.core->state<Queues>();
  // Kernels that reset their pipe in a loop would otherwise grow without bound.
  const auto old = std::ranges::find_if(
      queues.all, [&](const Queue& q) { return q.retired && q.owner == owner && q.queued.empty(); });
  Queue& queue = old != queues.all.end() ? *old : queues.all.emplace_back(&queues.memory);
  reclaim_buffers(call, &queue);
  queue.owner = owner;
  queue.retired = false;
  queue.space = space;
  queue.route = route;
  queue.depth = depth;
  queue.buffers.clear();
  queue.next = 0;
  return &queue;
}

void add_buffer(const Call& call, Queue* queue, Slice slice) {
  auto& records = initialised(call, queue).records;
  const size_t index = queue->buffers.size();
  QueueBuffer& buffer = index < records.size() ? *std::next(records.begin(), index) : records.emplace_back();
  std::byte* begin = call.core->memory(queue->space).begin + slice.offset;
  static_cast<Buffer&>(buffer) = {{begin, begin + slice.bytes}, queue->space, true};
  queue->buffers.push_back(&buffer);
}

void retire_queues(const Call& call) {
  for (Queue& queue : call.core->state<Queues>().all) queue.retired = true;
}

__attribute__((flatten)) const Buffer& allocate_buffer(const Call& call, Queue* queue) {
  const auto& buffers = initialised(call, queue).buffers;
  for (size_t tries = 0; tries < buffers.size(); ++tries) {
    QueueBuffer& buffer = *buffers[queue->next];
    if (++queue->next == buffers.size()) queue->next = 0;
    if (!buffer.released) continue;
    buffer.released = false;
    if (buffer.emptied.balance() > 0)
      buffer.emptied.wait(call, queue->route.producer, "a buffer to be freed");
    return buffer;
  }
  abort_launch(call, Rule::QueueMisuse, "all {} buffers of the queue are in use; FreeTensor gives one back",
               buffers.size());
}

__attribute__((flatten)) void free_buffer(const Call& call, Queue* queue, const Buffer* buffer) {
  const Pipe consumer = initialised(call, queue).route.consumer;
  if (!require_allocated(call, buffer)) return;
  record_of(*buffer).released = true;
  record_of(*buffer).emptied.signal(call, consumer);
}

__attribute__((flatten)) bool enqueue(const Call& call, Queue* queue, const Buffer* buffer, Pipe producer) {
  auto& queued = initialised(call, queue).queued;
  if (!require_allocated(call, buffer)) return false;
  const bool has_room = queue->depth == 0 || std::ssize(queued) < queue->depth;
  if (!has_room) {
    report(call, Rule::QueueMisuse, Severity::Error, "the queue is full: its depth is {}", queue->depth);
  }
  queued.push_back(&record_of(*buffer));
  queued.back()->filled.signal(call, producer);
  return has_room;
}

__attribute__((flatten)) const Buffer& dequeue(const Call& call, Queue* queue, Pipe consumer,
                                               const Buffer* buffer) {
  auto& queued = initialised(call, queue).queued;
  const auto entry = buffer ? std::ranges::find(queued, buffer) : queued.begin();
  if (entry == queued.end()) {
    abort_launch(call, Rule::QueueMisuse, "{}",
                 buffer ? "the tensor is not in the queue" : "the queue is empty");
  }
  QueueBuffer& taken = **entry;
  queued.erase(entry);
  taken.filled.wait(call, consumer, "a tensor to be queued");
  return taken;
}

void reclaim_buffers(const Call& call, Queue* queue) {
  for (QueueBuffer* buffer : initialised(call, queue).buffers) {
    if (buffer->emptied.balance() > 0)
      buffer->emptied.wait(call, queue->route.producer, "a buffer to be freed");
  }
}

int32_t queued_count(const Queue* queue) { return queue ? static_cast<int32_t>(queue->queued.size()) : 0; }

bool has_free_buffer(const Queue* queue) {
  return queue && std::ranges::any_of(queue->buffers, &Buffer::released);
}

int32_t& user_tag(const Buffer& buffer) { return record_of(buffer).tag; }

}  // namespace belay
