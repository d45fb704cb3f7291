#pragma once

#include "databases/sql_reader.h"

// What stands behind OpenSqlReader.
namespace limno::databases {

constexpr std::string_view kConnectRemedy =
    "check the host, port, database, user and password; a private authority's certificate goes in SSL_CERT_FILE";

Result<std::unique_ptr<SqlReader>> OpenPostgresqlReader(const DatabaseAddress& address);
Result<std::unique_ptr<SqlReader>> OpenMysqlReader(const DatabaseAddress& address);

}  // namespace limno::databases
