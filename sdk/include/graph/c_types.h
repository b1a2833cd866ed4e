#pragma once

#include "belay/operator/type_tables.h"

#define BELAY_ENUMERATOR(name, number, bits, type) C_DT_##name = number,
typedef enum { BELAY_DATA_TYPES(BELAY_ENUMERATOR) C_DT_MAX } C_DataType;
#undef BELAY_ENUMERATOR

#define BELAY_ENUMERATOR(name) C_FORMAT_##name,
typedef enum { BELAY_FORMATS(BELAY_ENUMERATOR) C_FORMAT_END, C_FORMAT_MAX = 0xff } C_Format;
#undef BELAY_ENUMERATOR
