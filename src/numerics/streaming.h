#pragma once

// Writing past the caches, which spares reading each line of an output only to overwrite it.

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace belay {

// Whether work that reads and writes this much in all leaves little of its output in this host's caches.
// Only such work should stream: whoever reads the output next would otherwise have found it there.
bool outgrows_cache(uint64_t bytes_touched);

// How much to compute between writes, so that reading and writing memory go on side by side.
constexpr size_t kStreamedPieceBytes = 1024;

// Only whole cache lines can stream. So this holds back a last part of one, for the next write to complete,
// until it is destroyed.
class StreamWriter {
 public:
  static constexpr size_t kLineBytes = 64;

  // Leaves the line unset.
  StreamWriter() {}
  StreamWriter(const StreamWriter&) = delete;
  ~StreamWriter() {
    if (held_ != 0) release();
  }

  void write(std::byte* to, const std::byte* from, size_t bytes);

 private:
  void release();

  std::byte line_[kLineBytes];
  std::byte* end_ = nullptr;  // Of the last write.
  size_t held_ = 0;
};

// Asks for as many bytes as a loop is about to use at `address`, from further on. By default that is far
// enough to keep memory busy for a loop that walks only one or two arrays.
inline void fetch_ahead_of(const void* address, int64_t bytes, int64_t distance = 8 << 10) {
  for (int64_t line = 0; line < bytes; line += StreamWriter::kLineBytes)
    __builtin_prefetch(static_cast<const std::byte*>(address) + distance + line);
}

inline void stream_bytes(std::byte* to, const std::byte* from, size_t bytes) {
  StreamWriter().write(to, from, bytes);
}

// Streams what compute(piece, offset, piece_bytes) puts into each piece.
template <class Compute>
void stream_computed(std::byte* to, size_t bytes, const Compute& compute) {
  alignas(StreamWriter::kLineBytes) std::byte piece[kStreamedPieceBytes];
  StreamWriter writer;
  for (size_t offset = 0; offset < bytes; offset += sizeof piece) {
    const size_t piece_bytes = std::min(sizeof piece, bytes - offset);
    compute(piece, offset, piece_bytes);
    writer.write(to + offset, piece, piece_bytes);
  }
}

// A thread calls this before another reads what it has streamed.
void finish_streaming();

}  // namespace belay
