#include "catalog/functions.h"

#include "base/text.h"
#include "catalog/databases.h"
#include "catalog/name_pattern.h"
#include "catalog/tags.h"

namespace limno::catalog {
namespace {

std::string Resource(const Database& database, const Json& function) {
  return fmt::format("userDefinedFunction/{}/{}", database.name, ToLower(function["FunctionName"].text()));
}

// Returns the tags that it had.
Result<Json> Remove(Session& session, const Database& database, const Json& function) {
  Json tags = TRY(TagsOf(session, Resource(database, function)));
  TRY(session.store.Erase(database.functions(), function["FunctionName"].text()));
  TRY(ReplaceTags(session, Resource(database, function), {}));
  return tags;
}

Result<> Insert(Session& session, const Database& database, Json function, Json create_time) {
  const std::string name = ToLower(function["FunctionName"].text());
  if (name.empty()) return Fail(ErrorKind::kInvalidInput, "FunctionName is required");
  function.Set("FunctionName", name);
  function.Set("DatabaseName", database.name);
  function.Set("CreateTime", std::move(create_time));
  function.Set("CatalogId", session.settings.account_id);
  if (TRY(session.store.Insert(database.functions(), name, function.Dump()))) return {};
  return Fail(ErrorKind::kAlreadyExists, "Function already exists.");
}

Result<Json> Load(Session& session, const Database& database, const Json& request) {
  const std::string name = ToLower(request["FunctionName"].text());
  const auto row = TRY(session.store.Get(database.functions(), name));
  if (!row) return Fail(ErrorKind::kNotFound, "Function {} not found.", name);
  return Record::ParseStored(*row);
}

}  // namespace

Result<Json> CreateUserDefinedFunction(Session& session, Json& request) {
  const Database database = TRY(ResolveDatabase(session, request["DatabaseName"].text()));
  TRY(Insert(session, database, request.Take("FunctionInput"), session.seconds()));
  return Done();
}

Result<Json> GetUserDefinedFunction(Session& session, Json& request) {
  const Database database = TRY(ResolveDatabase(session, request["DatabaseName"].text()));
  return Reply("UserDefinedFunction", TRY(Load(session, database, request)));
}

Result<Json> GetUserDefinedFunctions(Session& session, Json& request) {
  const NameMatcher matches = TRY(CompileNamePattern(request["Pattern"].text()));
  const std::string& wanted_type = request["FunctionType"].text();
  return ListAcrossDatabases(session, request, request["DatabaseName"].text(), &Database::functions,
                             "UserDefinedFunctions", 100, [&](auto name, auto row) -> Result<Json> {
                               if (!matches(name)) return Json();
                               Json function = TRY(Record::ParseStored(row));
                               const Json& type = function["FunctionType"];
                               if (wanted_type.empty() || wanted_type == (type ? type.text() : "REGULAR_FUNCTION")) {
                                 return function;
                               }
                               return Json();
                             });
}

Result<Json> UpdateUserDefinedFunction(Session& session, Json& request) {
  const Database database = TRY(ResolveDatabase(session, request["DatabaseName"].text()));
  const Json previous = TRY(Load(session, database, request));
  Json function = request.Take("FunctionInput");
  function.SetDefault("FunctionName", previous["FunctionName"]);
  const Json tags = TRY(Remove(session, database, previous));
  TRY(ReplaceTags(session, Resource(database, function), tags));
  TRY(Insert(session, database, std::move(function), previous["CreateTime"]));
  return Done();
}

Result<Json> DeleteUserDefinedFunction(Session& session, Json& request) {
  const Database database = TRY(ResolveDatabase(session, request["DatabaseName"].text()));
  TRY(Remove(session, database, TRY(Load(session, database, request))));
  return Done();
}

}  // namespace limno::catalog
