#include "check/byte_set.h"

namespace belay {

void ByteSet::clear() {
  // A core's few chunks are kept for the next core.
  constexpr size_t kKeptChunks = 16;
  if (chunks_.size() > kKeptChunks) {
    chunks_.clear();
    recent_.fill({});
  }
  for (const auto& [number, chunk] : chunks_) chunk->fill(false);
}

ByteSet::Chunk* ByteSet::look_up(uint64_t number) const {
  const auto found = chunks_.find(number);
  recent(number) = {number, found == chunks_.end() ? nullptr : found->second.get()};
  return recent(number).chunk;
}

ByteSet::Chunk* ByteSet::make_chunk(uint64_t number) {
  auto& chunk = chunks_[number] = std::make_unique_for_overwrite<Chunk>();
  chunk->fill(false);
  recent(number) = {number, chunk.get()};
  return chunk.get();
}

}  // namespace belay
