#pragma once

#include <functional>

#include "store/sql_connection.h"

namespace limno::store {

// Runs `work` on the rows of `real`, which is only read. What it writes it can read back, and is dropped at the end.
Result<> Rehearse(Transaction& real, const std::function<Result<>(Transaction&)>& work);

}  // namespace limno::store
