#include "catalog/tags.h"

#include "base/text.h"
#include "catalog/databases.h"
#include "catalog/definitions.h"
#include "catalog/functions.h"
#include "catalog/tables.h"

namespace limno::catalog {
namespace {

constexpr std::size_t kMaxTags = 50;

Definitions Tags(Session& session) { return {session.store, DefinitionKind::kTags}; }

// The existing resource that an ARN names. Region and account are not looked at: Terraform may leave them empty.
Result<std::string> ResourceOf(Session& session, const Json& request) {
  const std::string& arn = request["ResourceArn"].text();
  const std::vector<std::string_view> parts = Split(arn, ':');
  if (parts.size() < 6 || parts[0] != "arn" || parts[2] != "glue") {
    return Fail(ErrorKind::kInvalidInput, "Invalid ResourceArn: write arn:aws:glue:REGION:ACCOUNT:KIND/NAME");
  }
  const std::string_view resource(parts[5].begin(), std::string_view(arn).end());
  const std::string_view kind = resource.substr(0, resource.find('/'));
  const std::string_view name = resource.substr(std::min(kind.size() + 1, resource.size()));
  if (kind == "catalog") return "catalog";
  if (kind == "crawler" || kind == "connection") {
    TRY(Definitions(session.store, kind == "crawler" ? DefinitionKind::kCrawler : DefinitionKind::kConnection)
            .Get(name));
    return std::string(resource);
  }
  const std::string_view database = name.substr(0, name.find('/'));
  const std::string_view member = name.substr(std::min(database.size() + 1, name.size()));
  Json lookup =
      Json::Object{{"DatabaseName", database}, {"Name", kind == "database" ? name : member}, {"FunctionName", member}};
  if (kind != "database" && kind != "table" && kind != "userDefinedFunction") {
    return Fail(ErrorKind::kInvalidInput, "Resources of the kind '{}' cannot be tagged", kind);
  }
  TRY((kind == "database" ? GetDatabase : kind == "table" ? GetTable : GetUserDefinedFunction)(session, lookup));
  if (kind == "database") return "database/" + ToLower(name);
  // Not under the name of a database link, where they would outlive what they tag.
  return fmt::format("{}/{}/{}", kind, TRY(ResolveDatabase(session, database)).name, ToLower(member));
}

}  // namespace

Result<> ReplaceTags(Session& session, const std::string& resource, const Json& tags) {
  if (tags.members().size() > kMaxTags)
    return Fail(ErrorKind::kInvalidInput, "A resource has at most {} tags", kMaxTags);
  for (const auto& [key, value] : tags.members()) {
    if (key.starts_with("aws:")) return Fail(ErrorKind::kInvalidInput, "Tag keys that start with aws: are reserved");
  }
  return Tags(session).Put(resource, tags.members().empty() ? Json() : tags);
}

Result<> DropTagsBelow(Session& session, std::string_view prefix) {
  return session.store.EraseRange(Tags(session).shelf(), KeyRange::Prefix(prefix));
}

Result<Json> TagsOf(Session& session, std::string_view resource) { return TRY(Tags(session).Find(resource)).members(); }

Result<Json> TagResource(Session& session, Json& request) {
  const std::string resource = TRY(ResourceOf(session, request));
  Json tags = TRY(TagsOf(session, resource));
  for (const auto& [key, value] : request["TagsToAdd"].members()) tags.Set(key, value);
  TRY(ReplaceTags(session, resource, tags));
  return Done();
}

Result<Json> UntagResource(Session& session, Json& request) {
  const std::string resource = TRY(ResourceOf(session, request));
  Json tags = TRY(TagsOf(session, resource));
  for (const Json& key : request["TagsToRemove"].items()) tags.Take(key.text());
  TRY(ReplaceTags(session, resource, tags));
  return Done();
}

Result<Json> GetTags(Session& session, Json& request) {
  return Reply("Tags", TRY(TagsOf(session, TRY(ResourceOf(session, request)))));
}

}  // namespace limno::catalog
