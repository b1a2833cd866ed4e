#include "helper.h"

float Factor() { return 10; }
