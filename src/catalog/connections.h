#pragma once

#include "catalog/definitions.h"
#include "catalog/session.h"
#include "catalog/types.h"

namespace limno::catalog {

// What anyone may see is stored as it is; the whole, if that is more, only encrypted.
struct StoredConnection {
  Connection shown;
  std::string sealed;

  static constexpr auto Members() {
    return std::tuple{Required("Public", &StoredConnection::shown), Member{"Sealed", &StoredConnection::sealed}};
  }
};

inline Definitions<StoredConnection> Connections(Transaction& store) { return {store, DefinitionKind::kConnection}; }

// A read-only caller never gets secrets.
enum class Secrets : bool { kHidden, kShown };

struct ConnectionQuery {
  std::string type;  // Empty for any.
  std::vector<std::string> match_criteria;
  Secrets secrets = Secrets::kHidden;
};

// A URL without the password in its user part or among its parameters.
std::string WithoutPassword(std::string_view url);

// Stores the connection as it is given, with its times.
Result<> SaveConnection(Session& session, const Connection& connection);

Result<> CreateConnection(Session& session, Connection connection, const Parameters& tags);
Result<Connection> GetConnection(Session& session, std::string_view name, Secrets secrets);
Result<Page<Connection>> ListConnections(Session& session, const ConnectionQuery& query, const PageRequest& request);
Result<> UpdateConnection(Session& session, std::string_view name, Connection connection);
Result<> DeleteConnection(Session& session, const std::string& name);

}  // namespace limno::catalog
