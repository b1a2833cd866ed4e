#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <vector>

namespace belay {

struct ScalarField {
  enum Kind : uint8_t { Bool, Signed, Unsigned, Float } kind;
  uint8_t bytes;
};

template <class T>
constexpr ScalarField scalar_field() {
  static_assert(std::is_arithmetic<T>::value || std::is_enum<T>::value,
                "a field of tiling data is a number; nest a struct with TILING_DATA_FIELD_DEF_STRUCT");
  return {std::is_same<T, bool>::value       ? ScalarField::Bool
          : std::is_floating_point<T>::value ? ScalarField::Float
          : std::is_unsigned<T>::value       ? ScalarField::Unsigned
                                             : ScalarField::Signed,
          sizeof(T)};
}

// The base of a BEGIN_TILING_DATA_DEF class: its fields' descriptions and bytes. Fields are aligned as in a C
// struct, except that a record starts at, and is padded to, a multiple of kAlignment.
class TilingRecord {
 public:
  enum : size_t { kAlignment = 8 };

  struct Field {
    const char* name;
    size_t offset;
    ScalarField type;
    size_t count;      // Zero unless it is an array.
    ptrdiff_t nested;  // From this object to the member that is a record, so that copies stay right; or zero.
  };

  // Copies share their fields, as the vendor's do: operators fill in a record through a copy of it.
  TilingRecord(const TilingRecord& other) = default;
  TilingRecord& operator=(const TilingRecord& other);
  virtual ~TilingRecord();

  size_t GetDataSize() const { return bytes_->size(); }
  void SaveToBuffer(void* buffer, size_t capacity) const;
  // From now on the fields live at `buffer`.
  void SetDataPtr(void* buffer);

  const char* record_name() const { return name_; }
  const std::vector<Field>& record_fields() const { return fields_; }
  const TilingRecord* nested_record(const Field& field) const;

 protected:
  explicit TilingRecord(const char* name);

  // Each returns the new field's offset.
  size_t add_field(const char* name, ScalarField type, size_t count);
  size_t add_record(const char* name, const TilingRecord& member);

  template <class T>
  T* field_at(size_t offset) const {
    return static_cast<T*>(address_of(offset));
  }

 private:
  void* address_of(size_t offset) const;
  size_t reserve(size_t alignment, size_t bytes);

  const char* name_;
  std::vector<Field> fields_;
  size_t end_ = 0;
  std::shared_ptr<std::vector<uint8_t>> bytes_;
  uint8_t* external_ = nullptr;
};

using TilingRecordFactory = std::unique_ptr<TilingRecord> (*)();

template <class Record>
std::unique_ptr<TilingRecord> make_tiling_record() {
  return std::unique_ptr<TilingRecord>(new Record);  // NOLINT(modernize-make-unique): C++11
}

// `name` is an operator type, alone or followed by "_" and a tiling key; or a nested record's name and "Op".
bool register_tiling_record(const char* name, TilingRecordFactory factory);

}  // namespace belay
