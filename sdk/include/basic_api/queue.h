// TQueBind, TQue and TBuf: typed views of buffers that a TPipe or a pool has set aside.
#pragma once

#include "basic_api/tensor.h"

namespace belay {

// The pipe that fills a buffer on the way from `src` to `dst`, and the one that then reads it.
constexpr QueueRoute queue_route(AscendC::TPosition src, AscendC::TPosition dst) {
  using P = AscendC::TPosition;
  const Space from = space_of(src);
  switch (space_of(dst)) {
    case Space::Global:
      return from == Space::L0C ? QueueRoute{Pipe::M, Pipe::FIX} : QueueRoute{Pipe::V, Pipe::MTE3};
    case Space::L1:
      return {from == Space::UB ? Pipe::MTE3 : from == Space::L0C ? Pipe::FIX : Pipe::MTE2, Pipe::MTE1};
    case Space::UB:
      if (dst == P::VECOUT) return {Pipe::MTE2, Pipe::MTE3};
      return {from == Space::Global ? Pipe::MTE2 : Pipe::V, Pipe::V};
    case Space::FixpipeBuffer:
      return {Pipe::FIX, Pipe::FIX};
    default:
      return {Pipe::MTE1, Pipe::M};
  }
}

// A TQue names only the position of its buffers. These are the two ends that it implies.
constexpr AscendC::TPosition queue_source(AscendC::TPosition position) {
  using P = AscendC::TPosition;
  if (position == P::VECIN || space_of(position) == Space::L1) return P::GM;
  if (position == P::VECOUT || position == P::VECCALC || position == P::CO1) return position;
  return position == P::B2 ? P::B1 : position == P::A2 ? P::A1 : P::C1;
}
constexpr AscendC::TPosition queue_destination(AscendC::TPosition position) {
  using P = AscendC::TPosition;
  return position == P::VECOUT ? P::GM : position == P::CO1 ? P::CO2 : position;
}

}  // namespace belay

namespace AscendC {

struct TQueConfig {
  bool nd2nz = false;
  bool nz2nd = false;
  bool scmBlockGroup = false;
  uint32_t bufferLen = 0;
  uint32_t bufferNumber = 0;
  uint32_t consumerSize = 0;
  TPosition consumer[8] = {};
  bool enableStaticEvtId = false;
  bool enableLoopQueue = false;
};

template <TPosition src, TPosition dst, int32_t depth, auto mask = 0>
class TQueBind {
 public:
  static constexpr TPosition srcPosition = src;
  static constexpr TPosition dstPosition = dst;
  static constexpr TPosition bufferPosition = PhyPosIsGM(dst) ? src : dst;

  template <class T>
  BELAY_API LocalTensor<T> AllocTensor() {
    static_assert(depth != 0, "AllocTensor: a queue of depth 0 takes the tensor as an argument");
    return view<T>(belay::allocate_buffer("AllocTensor", queue_));
  }
  template <class T>
  BELAY_API void AllocTensor(LocalTensor<T>& tensor) {
    tensor = view<T>(belay::allocate_buffer("AllocTensor", queue_));
  }

  template <class T>
  BELAY_API void FreeTensor(const LocalTensor<T>& tensor) {
    belay::free_buffer("FreeTensor", queue_, tensor.buffer());
  }

  template <class T>
  BELAY_API bool EnQue(const LocalTensor<T>& tensor) {
    return EnQue<src, dst>(tensor);
  }
  template <TPosition srcUserPos, TPosition dstUserPos, class T>
  BELAY_API bool EnQue(const LocalTensor<T>& tensor) {
    return belay::enqueue("EnQue", queue_, tensor.buffer(),
                          belay::queue_route(srcUserPos, dstUserPos).producer);
  }

  template <class T>
  BELAY_API LocalTensor<T> DeQue() {
    return DeQue<src, dst, T>();
  }
  template <TPosition srcUserPos, TPosition dstUserPos, class T>
  BELAY_API LocalTensor<T> DeQue() {
    static_assert(depth != 0, "DeQue: a queue of depth 0 takes the tensor as an argument");
    return view<T>(belay::dequeue("DeQue", queue_, belay::queue_route(srcUserPos, dstUserPos).consumer));
  }
  template <class T>
  BELAY_API void DeQue(LocalTensor<T>& tensor) {
    const belay::Buffer* wanted = depth == 0 ? tensor.buffer() : nullptr;
    tensor = view<T>(belay::dequeue("DeQue", queue_, belay::queue_route(src, dst).consumer, wanted));
  }

  int32_t GetTensorCountInQue() const { return belay::queued_count(queue_); }
  bool HasTensorInQue() const { return GetTensorCountInQue() > 0; }
  bool VacantInQue() const { return GetTensorCountInQue() < depth; }
  bool HasIdleBuffer() const { return belay::has_free_buffer(queue_); }
  BELAY_API void FreeAllEvent() { belay::reclaim_buffers("FreeAllEvent", queue_); }

  // Pools, the user's own too, give a queue its memory through these two.
  BELAY_API void InitStartBufHandle(TBufHandle, uint8_t /*num*/, uint32_t /*len*/) {
    queue_ = belay::create_queue("InitBuffer", this, belay::space_of(bufferPosition),
                                 belay::queue_route(src, dst), depth);
  }
  template <class Pool>
  BELAY_API void InitBufHandle(Pool*, uint32_t /*index*/, TBufHandle, uint32_t curPoolAddr, uint32_t len) {
    belay::add_buffer("InitBuffer", queue_, {curPoolAddr, len});
  }

 private:
  template <class T>
  static LocalTensor<T> view(const belay::Buffer& buffer) {
    const auto bytes = static_cast<uint32_t>(buffer.extent.size());
    return LocalTensor<T>(bufferPosition, belay::Slice{belay::local_offset(buffer.extent.begin), bytes},
                          &buffer);
  }

  belay::Queue* queue_ = nullptr;
};

template <TPosition pos, int32_t depth, auto mask = 0>
class TQue : public TQueBind<belay::queue_source(pos), belay::queue_destination(pos), depth, mask> {};

template <TPosition pos, int32_t depth = 1, auto mask = 0>
using TSCM = TQueBind<pos, TPosition::TSCM, depth, mask>;

template <TPosition pos = TPosition::LCM>
class TBuf {
 public:
  static constexpr TPosition bufferPosition = pos;

  template <class T>
  BELAY_API LocalTensor<T> Get() const {
    if (!initialised_) belay::abort_uninitialised_buffer("TBuf::Get");
    return LocalTensor<T>(pos, slice_, nullptr);
  }
  template <class T>
  BELAY_API LocalTensor<T> Get(uint32_t len) const {
    return GetWithOffset<T>(len, 0);
  }
  // The buffer stays the bound: the card does not look at a tensor's size.
  template <class T>
  BELAY_API LocalTensor<T> GetWithOffset(uint32_t size, uint32_t bufOffset) const {
    LocalTensor<T> tensor = Get<uint8_t>()[bufOffset].template ReinterpretCast<T>();
    tensor.SetSize(size);
    return tensor;
  }

  // The vendor's TBuf inherits these from its queue class, and programs call them.
  template <class T>
  BELAY_API LocalTensor<T> AllocTensor() const {
    return Get<T>();
  }
  template <class T>
  void FreeTensor(const LocalTensor<T>&) const {}
  // A guess: with one position at both ends, these have no pipes to order.
  template <class T>
  void EnQue(const LocalTensor<T>&) const {}
  template <class T>
  BELAY_API LocalTensor<T> DeQue() const {
    return Get<T>();
  }

  void InitStartBufHandle(TBufHandle, uint8_t /*num*/, uint32_t /*len*/) { initialised_ = true; }
  template <class Pool>
  void InitBufHandle(Pool*, uint32_t /*index*/, TBufHandle, uint32_t curPoolAddr, uint32_t len) {
    slice_ = {curPoolAddr, len};
  }

 private:
  belay::Slice slice_;
  bool initialised_ = false;
};

}  // namespace AscendC
