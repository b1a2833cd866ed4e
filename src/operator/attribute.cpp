#include "belay/operator/attribute.h"

#include <cstring>

#include "belay/support/arithmetic.h"
#include "exe_graph/runtime/continuous_vector.h"

namespace belay {

Attribute::Attribute(bool value) : kind_(Kind::Bool) { append(&value, sizeof value); }

Attribute::Attribute(int64_t value) : kind_(Kind::Int) { append(&value, sizeof value); }

Attribute::Attribute(float value) : kind_(Kind::Float) { append(&value, sizeof value); }

Attribute::Attribute(const char* text) : kind_(Kind::String) { append(text, std::strlen(text) + 1); }

Attribute::Attribute(const std::vector<bool>& values) : kind_(Kind::Bools) {
  const std::vector<uint8_t> bytes(values.begin(), values.end());
  append_list(bytes.data(), bytes.size(), 1);
}

Attribute::Attribute(const std::vector<int64_t>& values) : kind_(Kind::Ints) {
  append_list(values.data(), values.size(), sizeof(int64_t));
}

Attribute::Attribute(const std::vector<float>& values) : kind_(Kind::Floats) {
  append_list(values.data(), values.size(), sizeof(float));
}

Attribute::Attribute(const std::vector<std::vector<int64_t>>& lists) : kind_(Kind::IntLists) {
  std::vector<size_t> offsets;
  size_t offset = sizeof(gert::ContinuousVector) + lists.size() * sizeof(size_t);
  for (const auto& list : lists) {
    offsets.push_back(offset);
    offset += sizeof(gert::ContinuousVector) + list.size() * sizeof(int64_t);
  }
  append_list(offsets.data(), offsets.size(), sizeof(size_t));
  for (const auto& list : lists) append_list(list.data(), list.size(), sizeof(int64_t));
}

void Attribute::append(const void* data, size_t bytes) {
  if (bytes == 0) return;
  const size_t start = words_.size();
  words_.resize(start + ceil_div(bytes, sizeof(uint64_t)));
  std::memcpy(&words_[start], data, bytes);
}

void Attribute::append_list(const void* elements, size_t count, size_t element_bytes) {
  gert::ContinuousVector head;
  head.Init(count);
  head.SetSize(count);
  append(&head, sizeof head);
  append(elements, count * element_bytes);
}

const char* name_of(Attribute::Kind kind) {
  constexpr const char* kNames[] = {"None",     "Bool",    "Int",       "Float",      "String",
                                    "ListBool", "ListInt", "ListFloat", "ListListInt"};
  return kNames[static_cast<int>(kind)];
}

}  // namespace belay
