#pragma once

#include "api/service/services.h"

namespace limno::api {

// Limno's own operation. Where the dialect cannot express the table, the one statement is a comment that says why.
Result<Json> GetTableDdl(const Errand& errand, Json& request);

}  // namespace limno::api
