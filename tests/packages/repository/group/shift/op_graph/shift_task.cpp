#include "internal/to_the_vendor.h"
