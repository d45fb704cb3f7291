#include "catalog/connections.h"

#include "glue/errors.h"
#include "glue/operations.h"
#include "glue/replies.h"

namespace limno::glue {
namespace {

using catalog::Connection;
using catalog::Secrets;

Secrets SecretsOf(const Json& request) {
  return request["HidePassword"].boolean() ? Secrets::kHidden : Secrets::kShown;
}

}  // namespace

Result<Json> CreateConnection(Session& session, Json& request) {
  const Parameters tags = TRY(Input<Parameters>(request, "Tags"));
  TRY(catalog::CreateConnection(session, TRY(Input<Connection>(request, "ConnectionInput")), tags));
  return Reply("CreateConnectionStatus", "READY");
}

Result<Json> GetConnection(Session& session, Json& request) {
  return Reply("Connection", AsJson(TRY(catalog::GetConnection(session, request["Name"].text(), SecretsOf(request)))));
}

Result<Json> GetConnections(Session& session, Json& request) {
  const Json& filter = request["Filter"];
  const catalog::ConnectionQuery query{.type = filter["ConnectionType"].text(),
                                       .match_criteria = filter["MatchCriteria"].texts(),
                                       .secrets = SecretsOf(request)};
  const catalog::PageRequest wanted = TRY(PageRequestOf(request, 1000));
  return PageReply("ConnectionList", TRY(catalog::ListConnections(session, query, wanted)));
}

Result<Json> UpdateConnection(Session& session, Json& request) {
  Connection connection = TRY(Input<Connection>(request, "ConnectionInput"));
  return Done(catalog::UpdateConnection(session, request["Name"].text(), std::move(connection)));
}

Result<Json> DeleteConnection(Session& session, Json& request) {
  return Done(catalog::DeleteConnection(session, request["ConnectionName"].text()));
}

Result<Json> BatchDeleteConnection(Session& session, Json& request) {
  Json::Array succeeded;
  Json errors = Json::Object{};
  for (const Json& name : request["ConnectionNameList"].items()) {
    if (const Result<> deleted = catalog::DeleteConnection(session, name.text())) {
      succeeded.push_back(name);
    } else {
      errors.Set(name.text(), TRY(EntryError(deleted.error())));
    }
  }
  return With(Reply("Succeeded", std::move(succeeded)), "Errors", std::move(errors));
}

}  // namespace limno::glue
