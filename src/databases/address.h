#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.h"

namespace limno::databases {

enum class Engine : std::uint8_t { kPostgresql, kMysql };

std::string_view EngineName(Engine engine);

// Weakest first.
enum class TlsMode : std::uint8_t { kDisabled, kPreferred, kRequired, kVerifyCa, kVerifyFull };

// Who wrote a URL, which decides what of this machine a connection may use.
enum class UrlAuthor : std::uint8_t {
  kOperator,   // Whoever runs the program: their password files, variables and certificates apply.
  kApiCaller,  // Anyone else: nothing applies but the URL itself.
};

// All that is taken from a URL. The client libraries never see the URL, so no parameter of theirs can slip through.
struct DatabaseAddress {
  Engine engine = Engine::kPostgresql;
  UrlAuthor author = UrlAuthor::kApiCaller;
  std::string host;
  std::uint16_t port = 0;
  std::string database;
  std::string schema;  // PostgreSQL's search path; empty for the user's own.
  std::string user;
  std::string password;
  std::optional<TlsMode> tls;
  std::string ca_file;  // Empty for the system's authorities.
  unsigned connect_seconds = 10;
  unsigned silence_seconds = 300;  // How long the server may send nothing during a query.

  // For messages: it has no credentials.
  [[nodiscard]] std::string ToString() const;
};

// Reads [jdbc:]postgresql://, mysql:// and mariadb:// URLs. Parameters that only tune a Java driver are passed over.
// An error never quotes the URL, since a malformed one may have its password anywhere.
Result<DatabaseAddress> ParseDatabaseUrl(std::string_view url, UrlAuthor author);

}  // namespace limno::databases
