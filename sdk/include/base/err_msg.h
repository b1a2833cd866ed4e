// Reports to the vendor's error manager. Operators log the same text too, and Belay quotes the log, so these
// show only with debugging messages.
#pragma once

#include "belay/operator/log.h"

#define REPORT_INNER_ERR_MSG(error_code, ...) BELAY_LOG(Debug, error_code, __VA_ARGS__)
#define REPORT_USER_DEFINED_ERR_MSG(...) REPORT_INNER_ERR_MSG(__VA_ARGS__)
#define REPORT_INNER_ERROR(...) REPORT_INNER_ERR_MSG(__VA_ARGS__)
#define REPORT_CALL_ERROR(...) REPORT_INNER_ERR_MSG(__VA_ARGS__)
#define REPORT_PREDEFINED_ERR_MSG(error_code, ...) BELAY_LOG(Debug, error_code, "was reported")
#define REPORT_INPUT_ERROR(...) REPORT_PREDEFINED_ERR_MSG(__VA_ARGS__)
