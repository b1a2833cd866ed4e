// TPipe and TBufPool, which hand out local memory and event ids.
#pragma once

#include "basic_api/pipe_sync.h"
#include "basic_api/queue.h"
#include "belay/support/arithmetic.h"

namespace belay {

// What TPipe and TBufPool share. `Self::pool()` is where the memory comes from: null for the core's own.
template <class Self>
class BufferSource {
 public:
  template <class Queue>
  BELAY_API bool InitBuffer(Queue& que, uint8_t num, uint32_t len) {
    const auto bytes = round_up(uint64_t{len}, kBlockBytes);
    const Slice all = reserve("InitBuffer", Queue::bufferPosition, num * bytes, "TQue");
    que.InitStartBufHandle(nullptr, num, bytes);
    for (uint32_t i = 0; i < num; ++i) que.InitBufHandle(this, i, nullptr, all.offset + i * bytes, bytes);
    return true;
  }

  template <AscendC::TPosition pos>
  BELAY_API bool InitBuffer(AscendC::TBuf<pos>& buf, uint32_t len) {
    const Slice slice = reserve("InitBuffer", pos, len, "TBuf");
    buf.InitStartBufHandle(nullptr, 1, slice.bytes);
    buf.InitBufHandle(this, 0, nullptr, slice.offset, slice.bytes);
    return true;
  }

  template <class BufPool>
  BELAY_API bool InitBufPool(BufPool& bufPool, uint32_t len) {
    *bufPool.pool() = {reserve("InitBufPool", BufPool::poolPos, len, "TBufPool")};
    return true;
  }

  template <class BufPool, class SharedPool>
  BELAY_API bool InitBufPool(BufPool& bufPool, uint32_t len, SharedPool& shareBuf) {
    static_assert(space_of(BufPool::poolPos) == space_of(SharedPool::poolPos),
                  "InitBufPool: the pools must be in one memory");
    Pool shared{shareBuf.pool()->whole};
    *bufPool.pool() = {reserve_local("InitBufPool", space_of(BufPool::poolPos), &shared, len, "TBufPool")};
    return true;
  }

 private:
  Slice reserve(const Call& call, AscendC::TPosition position, uint64_t bytes, const char* kind) {
    return reserve_local(call, space_of(position), static_cast<Self*>(this)->pool(), bytes, kind);
  }
};

// The card's Reset waits for every freed buffer. A full barrier orders no less, so it raises no false error.
inline void reset_pool(const Call& call, Pool& pool) {
  full_barrier(call);
  retire_queues(call);
  pool.used = 0;
}

inline void restart_pipe(const Call& call) {
  release_local(call);
  retire_queues(call);
  release_all_ids(call);
  reset_registers(call);
}

}  // namespace belay

namespace AscendC {

// All of its state is the core's, so any TPipe object is as good as another.
class TPipe : public belay::BufferSource<TPipe> {
 public:
  BELAY_API TPipe() { Init(); }

  BELAY_API void Init() { belay::restart_pipe("TPipe"); }
  BELAY_API void Reset() {
    belay::full_barrier("Reset");
    Init();
  }
  BELAY_API void Destroy() { belay::full_barrier("Destroy"); }
  void DestroyWithoutPipeAll() {}

  using BufferSource::InitBuffer;
  // Each of `buffers` is a tuple of an address and a length.
  template <class Queue, template <class...> class Tuple, class... Addresses, class... Lengths>
  BELAY_API bool InitBuffer(Queue& que, const Tuple<Addresses, Lengths>&... buffers) {
    que.InitStartBufHandle(nullptr, sizeof...(buffers), 0);
    const auto add = [&](const auto& buffer) {
      const auto& [address, length] = buffer;
      que.InitBufHandle(this, 0, nullptr, address, length);
    };
    (add(buffers), ...);
    return true;
  }

  template <HardEvent evt>
  BELAY_API TEventID AllocEventID() {
    return belay::free_event_id("AllocEventID", belay::source_of(evt), belay::destination_of(evt), true);
  }
  template <HardEvent evt>
  BELAY_API void ReleaseEventID(TEventID id) {
    belay::release_event_id("ReleaseEventID", belay::source_of(evt), belay::destination_of(evt), id);
  }
  BELAY_API TEventID FetchEventID(HardEvent evt) {
    return belay::free_event_id("FetchEventID", belay::source_of(evt), belay::destination_of(evt), false);
  }
  template <HardEvent evt>
  BELAY_API TEventID FetchEventID() {
    return FetchEventID(evt);
  }

#ifdef ASCENDC_CPU_DEBUG
  uint8_t* GetBaseAddr(int8_t logicPos) {
    return LocalTensor<uint8_t>(static_cast<TPosition>(logicPos), 0, 0).GetPhyAddr();
  }
#endif

  belay::Pool* pool() { return nullptr; }
  static TPipe* of_core() {
    static TPipe pipe(nullptr);
    return &pipe;
  }

 private:
  explicit TPipe(std::nullptr_t) {}
};

template <TPosition pos, uint32_t bufIDSize = 4>
class TBufPool : public belay::BufferSource<TBufPool<pos, bufIDSize>> {
 public:
  static constexpr TPosition poolPos = pos;

  BELAY_API void Reset() { belay::reset_pool("Reset", pool_); }

  belay::Pool* pool() { return &pool_; }

 private:
  belay::Pool pool_;
};

template <class T, TPosition pos>
BELAY_API bool PopStackBuffer(LocalTensor<T>& popLocal) {
  popLocal = LocalTensor<T>(pos, belay::unreserved_local("PopStackBuffer", belay::space_of(pos)), nullptr);
  return true;
}

}  // namespace AscendC

inline AscendC::TPipe* GetTPipePtr() { return AscendC::TPipe::of_core(); }

namespace AscendC {
using ::GetTPipePtr;
}

// The members that let a user's class stand in for a TBufPool.
#define EXTERN_IMPL_BUFPOOL(EXT_BUFPOOL, POSITION, BUFID_SIZE)                                 \
 public:                                                                                       \
  static constexpr AscendC::TPosition poolPos = POSITION;                                      \
  void Init() { belay_pool_.used = belay_buffer_count_ = 0; }                                  \
  BELAY_API void Reset() {                                                                     \
    belay::reset_pool("Reset", belay_pool_);                                                   \
    Init();                                                                                    \
  }                                                                                            \
  AscendC::TBufHandle GetBufHandle(uint8_t offset) { return belay_handles_ + offset; }         \
  uint32_t GetCurAddr() const { return belay_pool_.whole.offset + belay_pool_.used; }          \
  void SetCurAddr(uint32_t address) { belay_pool_.used = address - belay_pool_.whole.offset; } \
  uint8_t GetCurBufSize() const { return belay_buffer_count_; }                                \
  void SetCurBufSize(uint8_t count) { belay_buffer_count_ = count; }                           \
  belay::Pool* pool() { return &belay_pool_; }                                                 \
                                                                                               \
 private:                                                                                      \
  belay::Pool belay_pool_;                                                                     \
  uint8_t belay_handles_[BUFID_SIZE];                                                          \
  uint8_t belay_buffer_count_ = 0;
