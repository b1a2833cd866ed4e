#pragma once

#include "belay/numerics/element_type.h"
#include "graph/types.h"

namespace belay {

// "DT_FLOAT16"
const char* name_of(ge::DataType type);

// Zero for a type whose elements have no fixed size.
unsigned bits_of(ge::DataType type);

// Throws an Error if Belay cannot compute with the type.
ElementType element_type(ge::DataType type);
ge::DataType data_type_of(ElementType type);

// The C++ type that a kernel knows it by, or "void".
const char* kernel_type_name(ge::DataType type);

}  // namespace belay
