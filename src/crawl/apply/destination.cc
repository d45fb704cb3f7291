#include "crawl/apply/destination.h"

#include "glue/replies.h"

namespace limno::crawl {

std::unique_ptr<Destination> DestinationOf(glue::Client& catalog) {
  return catalog.local_catalog() != nullptr ? LocalDestination(catalog) : RemoteDestination(catalog);
}

Result<> CreateDatabaseIfMissing(glue::Client& catalog, const std::string& name) {
  const Json named = glue::Reply("Name", name);
  if (TRY(glue::CallIfExists(catalog, "GetDatabase", named))) return {};
  const Result<Json> created = catalog.Call("CreateDatabase", glue::Reply("DatabaseInput", named));
  if (!created && created.error().kind != ErrorKind::kAlreadyExists) return std::unexpected(created.error());
  return {};
}

}  // namespace limno::crawl
