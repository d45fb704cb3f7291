#include "catalog/databases.h"

#include "glue/operations.h"
#include "glue/replies.h"

namespace limno::glue {

using catalog::Database;

Result<Json> CreateDatabase(Session& session, Json& request) {
  const Parameters tags = TRY(Input<Parameters>(request, "Tags"));
  return Done(catalog::CreateDatabase(session, TRY(Input<Database>(request, "DatabaseInput")), tags));
}

Result<Json> GetDatabase(Session& session, Json& request) {
  return Reply("Database", Shown(TRY(catalog::GetDatabase(session, request["Name"].text()))));
}

Result<Json> GetDatabases(Session& session, Json& request) {
  if (!ListsOwn(request)) return Reply("DatabaseList", Json::Array{});
  const std::vector<std::string> attributes = request["AttributesToGet"].texts();
  if (request["AttributesToGet"] && !std::ranges::contains(attributes, "NAME")) {
    return Fail(ErrorKind::kInvalidInput, "AttributesToGet must include NAME");
  }
  auto page = TRY(catalog::ListDatabases(session, TRY(PageRequestOf(request, 100))));
  if (attributes.empty()) return PageReply("DatabaseList", std::move(page));

  catalog::Page<Database> briefs{.next = std::move(page.next)};
  for (const auto& document : page.items) {
    Database database = TRY(document.Decode());
    if (!std::ranges::contains(attributes, "TARGET_DATABASE")) database.target.reset();
    briefs.items.push_back({.name = std::move(database.name), .target = std::move(database.target)});
  }
  return PageReply("DatabaseList", std::move(briefs));
}

Result<Json> UpdateDatabase(Session& session, Json& request) {
  Database database = TRY(Input<Database>(request, "DatabaseInput"));
  return Done(catalog::UpdateDatabase(session, request["Name"].text(), std::move(database)));
}

Result<Json> DeleteDatabase(Session& session, Json& request) {
  return Done(catalog::DeleteDatabase(session, request["Name"].text()));
}

}  // namespace limno::glue
