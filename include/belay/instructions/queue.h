#pragma once

#include "belay/device/local_allocation.h"

namespace belay {

// Buffers that pass from a producing pipe to a consuming one and back. It lives with the core.
class Queue;

struct QueueRoute {
  Pipe producer;
  Pipe consumer;
};

// `owner` is the user's queue object. Buffers are added one by one.
Queue* create_queue(const Call& call, const void* owner, Space space, QueueRoute route, int32_t depth);
void add_buffer(const Call& call, Queue* queue, Slice slice);
// The memory of the core's queues has been given back, so a queue made again may take an old one's place.
void retire_queues(const Call& call);

const Buffer& allocate_buffer(const Call& call, Queue* queue);
void free_buffer(const Call& call, Queue* queue, const Buffer* buffer);
bool enqueue(const Call& call, Queue* queue, const Buffer* buffer, Pipe producer);
// Takes the oldest buffer, or the given one.
const Buffer& dequeue(const Call& call, Queue* queue, Pipe consumer, const Buffer* buffer = nullptr);
// The producer waits for every buffer that was freed.
void reclaim_buffers(const Call& call, Queue* queue);

int32_t queued_count(const Queue* queue);
bool has_free_buffer(const Queue* queue);
// A number that users attach to a buffer.
int32_t& user_tag(const Buffer& buffer);

}  // namespace belay
