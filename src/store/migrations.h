#pragma once

#include "store/sql_connection.h"

namespace limno::store {

std::string_view TableOf(catalog::Space space);

// Brings the database to the current format in one transaction, so an interrupted upgrade leaves the old one.
Result<> Migrate(const SqlBackend& backend, SqlConnection& connection);

}  // namespace limno::store
