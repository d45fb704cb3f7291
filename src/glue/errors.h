#pragma once

#include <string>
#include <string_view>

#include "base/json.h"
#include "base/result.h"

namespace limno::glue {

// Glue's code for an error, and back.
std::string ErrorCode(const Error& error);
Error ErrorFromCode(std::string_view code, std::string message);

// For one entry of a batch: the ErrorDetail of an error that is the entry's own, or the error itself if it is the
// store's and must fail the whole call.
Result<Json> EntryError(const Error& error);

}  // namespace limno::glue
