#pragma once

#include "store/sql_connection.h"

namespace limno::store {

std::string_view TableOf(Space space);

// Brings the database to the current format in one transaction, so an interrupted upgrade leaves the old one.
// `rows` are those of the connection.
Result<> Migrate(const SqlBackend& backend, SqlConnection& connection, Transaction& rows);

}  // namespace limno::store
