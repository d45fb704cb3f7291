#include "catalog/connections.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/text.h"
#include "catalog/definitions.h"
#include "catalog/errors.h"
#include "catalog/record.h"
#include "catalog/tags.h"

namespace limno::catalog {
namespace {

Definitions Connections(Session& session) { return {session.store, DefinitionKind::kConnection}; }

// How the names of secrets end. SECRET_ID, SecretArn and TokenUrl only say where a secret is.
constexpr std::string_view kSecretEnding =
    "(?:password|passphrase|pwd|secret|token|credentials|authorizationcode|(?:secret|api|private)[^=&;?/]*key)";

// By a member's or a property's name.
bool IsSecret(std::string_view name) {
  static const RE2 kSecret(fmt::format("(?i)password|passphrase|{}$", kSecretEnding));
  return RE2::PartialMatch(name, kSecret);
}

Json WithoutSecrets(const Json& value) {
  if (value.is_string()) return WithoutPassword(value.text());
  if (!value.is_object()) return value;
  Json::Object shown;
  for (const auto& [name, member] : value.members()) {
    if (!IsSecret(name) || member.is_bool()) shown.emplace_back(name, WithoutSecrets(member));
  }
  return shown;
}

// What anyone may see is stored as it is; the whole, if that is more, only encrypted.
Result<Json> Stored(Session& session, Json connection, Json creation_time) {
  connection.Set("CreationTime", std::move(creation_time));
  connection.Set("LastUpdatedTime", session.seconds());
  connection.Set("LastUpdatedBy", session.caller.arn);
  connection.Set("Status", "READY");
  Json stored = Reply("Public", WithoutSecrets(connection));
  if (stored["Public"] != connection) stored.Set("Sealed", TRY(session.settings.vault->Seal(connection.Dump())));
  return stored;
}

Result<Json> Render(Session& session, Json stored, const Json& request) {
  // An earlier version may have known fewer kinds of secret when it stored this.
  if (session.caller.read_only) return WithoutSecrets(stored["Public"]);
  if (!stored["Sealed"] || request["HidePassword"].boolean()) return stored.Take("Public");
  return Record::ParseStored(TRY(session.settings.vault->Open(stored["Sealed"].text())));
}

Result<> Delete(Session& session, const std::string& name) {
  TRY(Connections(session).Delete(name));
  return ReplaceTags(session, "connection/" + name, {});
}

}  // namespace

std::string WithoutPassword(std::string_view url) {
  static const RE2 kInParameters(fmt::format(R"((?i)({}\s*=){})", kSecretEnding, R"((?:\{(?:[^}]|\}\})*\}|[^&;]*))"));
  // With a parameter before it, an @ is that parameter's, and the colon is a port's.
  static const RE2 kInUserPart(R"((://[^/:@]*):(?:[^/;?]*|[^/=]*)@)");
  static const RE2 kInOracleLogin(R"((^jdbc:oracle:\w+:[^/:@]+)/[^/]*@)");
  std::string shown(url);
  RE2::GlobalReplace(&shown, kInParameters, "\\1");
  for (const RE2* login : {&kInUserPart, &kInOracleLogin}) RE2::GlobalReplace(&shown, *login, "\\1@");
  return shown;
}

Result<Json> CreateConnection(Session& session, Json& request) {
  const std::string name = request["ConnectionInput"]["Name"].text();
  TRY(Connections(session).Create(name, TRY(Stored(session, request.Take("ConnectionInput"), session.seconds()))));
  TRY(ReplaceTags(session, "connection/" + name, request["Tags"]));
  return Reply("CreateConnectionStatus", "READY");
}

Result<Json> GetConnection(Session& session, Json& request) {
  return Reply("Connection", TRY(Render(session, TRY(Connections(session).Get(request["Name"].text())), request)));
}

Result<Json> GetConnections(Session& session, Json& request) {
  const Json& filter = request["Filter"];
  return Connections(session).List(request, "ConnectionList", [&](Json stored) -> Result<Json> {
    const Json& shown = stored["Public"];
    const auto is_met = [&](const Json& wanted) {
      return std::ranges::contains(shown["MatchCriteria"].items(), wanted);
    };
    if (filter["ConnectionType"] && filter["ConnectionType"] != shown["ConnectionType"]) return Json();
    if (!std::ranges::all_of(filter["MatchCriteria"].items(), is_met)) return Json();
    return Render(session, std::move(stored), request);
  });
}

Result<Json> UpdateConnection(Session& session, Json& request) {
  const std::string name = request["Name"].text();
  const Json previous = TRY(Connections(session).Get(name));
  if (request["ConnectionInput"]["Name"].text() != name)
    return Fail(ErrorKind::kInvalidInput, "Connection cannot be renamed");
  const Json stored = TRY(Stored(session, request.Take("ConnectionInput"), previous["Public"]["CreationTime"]));
  TRY(Connections(session).Put(name, stored));
  return Done();
}

Result<Json> DeleteConnection(Session& session, Json& request) {
  TRY(Delete(session, request["ConnectionName"].text()));
  return Done();
}

Result<Json> BatchDeleteConnection(Session& session, Json& request) {
  Json reply = Json::Object{{"Succeeded", Json::Array{}}, {"Errors", Json::Object{}}};
  for (const Json& name : request["ConnectionNameList"].items()) {
    if (const Result<> deleted = Delete(session, name.text())) {
      reply.At("Succeeded").Append(name);
    } else {
      reply.At("Errors").Set(name.text(), TRY(EntryError(deleted.error())));
    }
  }
  return reply;
}

}  // namespace limno::catalog
