#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace belay {

// The value of an operator's attribute, laid out as gert::RuntimeAttrs hands it to users' functions.
class Attribute {
 public:
  enum class Kind : uint8_t { None, Bool, Int, Float, String, Bools, Ints, Floats, IntLists };

  Attribute() = default;
  explicit Attribute(bool value);
  explicit Attribute(int64_t value);
  explicit Attribute(float value);
  explicit Attribute(const char* text);
  explicit Attribute(const std::vector<bool>& values);
  explicit Attribute(const std::vector<int64_t>& values);
  explicit Attribute(const std::vector<float>& values);
  explicit Attribute(const std::vector<std::vector<int64_t>>& lists);

  Kind kind() const { return kind_; }
  // A bool, an int64_t, a float, characters, a gert::ContinuousVector or a gert::ContinuousVectorVector.
  template <class T>
  const T* as() const {
    return kind_ == Kind::None ? nullptr : reinterpret_cast<const T*>(words_.data());
  }

 private:
  void append(const void* data, size_t bytes);
  void append_list(const void* elements, size_t count, size_t element_bytes);

  Kind kind_ = Kind::None;
  std::vector<uint64_t> words_;
};

const char* name_of(Attribute::Kind kind);

}  // namespace belay
