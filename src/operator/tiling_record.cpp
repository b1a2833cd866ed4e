#include "belay/operator/tiling_record.h"

#include <algorithm>
#include <cstring>

#include "belay/operator/log.h"
#include "belay/support/arithmetic.h"

namespace belay {

TilingRecord::TilingRecord(const char* name)
    : name_(name), bytes_(std::make_shared<std::vector<uint8_t>>()) {}

// A record that lives in a buffer stays there.
TilingRecord& TilingRecord::operator=(const TilingRecord& other) {
  if (this == &other) return *this;
  if (external_ != nullptr) {
    other.SaveToBuffer(external_, GetDataSize());
  } else {
    bytes_ = other.bytes_;
    external_ = other.external_;
  }
  return *this;
}

TilingRecord::~TilingRecord() = default;

void TilingRecord::SaveToBuffer(void* buffer, size_t capacity) const {
  if (bytes_->size() > capacity) {
    return log_message(LogLevel::Error, name_, "its %zu bytes do not fit the %zu for tiling data",
                       bytes_->size(), capacity);
  }
  if (bytes_->empty()) return;
  std::memmove(buffer, address_of(0), bytes_->size());
  for (const Field& field : fields_) {
    const TilingRecord* nested = nested_record(field);
    if (nested) nested->SaveToBuffer(static_cast<uint8_t*>(buffer) + field.offset, nested->GetDataSize());
  }
}

void TilingRecord::SetDataPtr(void* buffer) {
  external_ = static_cast<uint8_t*>(buffer);
  for (const Field& field : fields_) {
    if (field.nested) const_cast<TilingRecord*>(nested_record(field))->SetDataPtr(external_ + field.offset);
  }
}

const TilingRecord* TilingRecord::nested_record(const Field& field) const {
  if (field.nested == 0) return nullptr;
  return reinterpret_cast<const TilingRecord*>(reinterpret_cast<const char*>(this) + field.nested);
}

size_t TilingRecord::add_field(const char* name, ScalarField type, size_t count) {
  const size_t offset = reserve(type.bytes, type.bytes * std::max<size_t>(count, 1));
  fields_.push_back({name, offset, type, count, 0});
  return offset;
}

size_t TilingRecord::add_record(const char* name, const TilingRecord& member) {
  const size_t offset = reserve(kAlignment, member.GetDataSize());
  fields_.push_back(
      {name, offset, {}, 0, reinterpret_cast<const char*>(&member) - reinterpret_cast<const char*>(this)});
  return offset;
}

void* TilingRecord::address_of(size_t offset) const {
  return (external_ ? external_ : bytes_->data()) + offset;
}

size_t TilingRecord::reserve(size_t alignment, size_t bytes) {
  const size_t offset = round_up(end_, alignment);
  end_ = offset + bytes;
  bytes_->resize(round_up(end_, size_t{kAlignment}));
  return offset;
}

}  // namespace belay
