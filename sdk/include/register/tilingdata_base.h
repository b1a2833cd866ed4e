#pragma once

// An operator's kernel, where DT_FLOAT is a macro, may reach this header through one that it shares with the
// host.
#ifndef DT_FLOAT

// Tiling data declared by macros. The host gets a class with accessors, and the kernel a plain struct that is
// generated from the same list of fields.

#include <cstring>
#include <map>
#include <memory>
#include <vector>

#include "belay/operator/tiling_record.h"
#include "graph/ascend_string.h"
#include "securec.h"

namespace optiling {

using TilingDef = belay::TilingRecord;

}  // namespace optiling

#define BEGIN_TILING_DATA_DEF(class_name)           \
  class class_name : public ::belay::TilingRecord { \
   public:                                          \
    class_name() : ::belay::TilingRecord(#class_name) {}

#define TILING_DATA_FIELD_DEF(data_type, field_name)                                             \
 public:                                                                                         \
  void set_##field_name(data_type value) { *field_at<data_type>(field_name##_offset_) = value; } \
  data_type get_##field_name() const { return *field_at<data_type>(field_name##_offset_); }      \
                                                                                                 \
 private:                                                                                        \
  size_t field_name##_offset_ = add_field(#field_name, ::belay::scalar_field<data_type>(), 0);   \
                                                                                                 \
 public:

#define TILING_DATA_FIELD_DEF_ARR(arr_type, arr_size, field_name)                                    \
 public:                                                                                             \
  void set_##field_name(const arr_type* values) {                                                    \
    std::memmove(get_##field_name(), values, sizeof(arr_type) * (arr_size));                         \
  }                                                                                                  \
  arr_type* get_##field_name() const { return field_at<arr_type>(field_name##_offset_); }            \
                                                                                                     \
 private:                                                                                            \
  size_t field_name##_offset_ = add_field(#field_name, ::belay::scalar_field<arr_type>(), arr_size); \
                                                                                                     \
 public:

#define TILING_DATA_FIELD_DEF_STRUCT(struct_type, field_name)        \
 public:                                                             \
  struct_type field_name;                                            \
                                                                     \
 private:                                                            \
  size_t field_name##_offset_ = add_record(#field_name, field_name); \
                                                                     \
 public:

#define END_TILING_DATA_DEF \
  }                         \
  ;

#define REGISTER_TILING_DATA_CLASS(op_type, class_name)                          \
  __attribute__((unused)) static const bool belay_tiling_##op_type##class_name = \
      ::belay::register_tiling_record(#op_type, &::belay::make_tiling_record<class_name>);

#endif
