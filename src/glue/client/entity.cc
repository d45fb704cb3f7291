#include "glue/client/entity.h"

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace limno::glue {
namespace {

using enum EntityKind;

struct Words {
  std::string_view noun;
  std::string_view in_operations;
  std::string_view input;  // The member of the request that holds the definition, if one does.
  std::string_view name;   // The member of the definition that names it.
  std::string_view name_to_get;
  std::string_view name_to_update;
  std::string_view name_to_delete;
  std::string_view in_arns;
};

const Words& WordsOf(EntityKind kind) {
  static constexpr Words kWords[] = {
      {"Database", "Database", "DatabaseInput", "Name", "Name", "Name", "Name", "database"},
      {"Connection", "Connection", "ConnectionInput", "Name", "Name", "Name", "ConnectionName", "connection"},
      {"Classifier", "Classifier", "", "Name", "Name", "", "Name", ""},
      {"Table", "Table", "TableInput", "Name", "Name", "", "Name", "table"},
      {"Function", "UserDefinedFunction", "FunctionInput", "FunctionName", "FunctionName", "FunctionName",
       "FunctionName", "userDefinedFunction"},
      {"Partition", "Partition", "PartitionInput", "Values", "PartitionValues", "PartitionValueList", "PartitionValues",
       ""},
      {"Crawler", "Crawler", "", "Name", "Name", "", "Name", "crawler"}};
  return kWords[std::to_underlying(kind)];
}

bool IsInDatabase(EntityKind kind) { return kind == kTable || kind == kFunction || kind == kPartition; }

const Json& OwnName(const Entity& entity) {
  const Words& words = WordsOf(entity.kind);
  const Json& request = entity.request;
  if (entity.kind == kClassifier && !request.members().empty()) return request.members().front().second[words.name];
  return request[words.input] ? request[words.input][words.name] : request[words.name];
}

Json ParentsOf(EntityKind kind, const Json& names) {
  Json parents;
  if (IsInDatabase(kind)) parents.Set("DatabaseName", names["DatabaseName"]);
  if (kind == kPartition) parents.Set("TableName", names["TableName"]);
  return parents;
}

Json Lookup(const Entity& entity, std::string_view name_member) {
  Json lookup = ParentsOf(entity.kind, entity.request);
  lookup.Set(name_member, OwnName(entity));
  return lookup;
}

// UpdateCrawler keeps what it is not told.
void SpellOutRemovals(Json& request, const Json& current) {
  for (const char* text :
       {"DatabaseName", "Description", "Schedule", "TablePrefix", "Configuration", "CrawlerSecurityConfiguration"}) {
    if (current[text]) request.SetDefault(text, "");
  }
  request.SetDefault("Classifiers", Json::Array{});
  for (const char* policy : {"SchemaChangePolicy", "RecrawlPolicy", "LineageConfiguration"}) {
    request.SetDefault(policy, Json::Object{});
  }
}

// So does UpdateClassifier, and it has no way to say that a member goes.
bool LosesMembers(const Json& request, const Json& current) {
  return std::ranges::any_of(current.members(), [&](const Json::Member& classifier) {
    return std::ranges::any_of(classifier.second.members(), [&](const Json::Member& member) {
      return !member.second.is_number() && !request[classifier.first][member.first];
    });
  });
}

}  // namespace

std::string_view NounOf(EntityKind kind) { return WordsOf(kind).noun; }

std::optional<EntityKind> EntityKindOf(std::string_view noun) {
  for (const EntityKind kind : {kDatabase, kConnection, kClassifier, kTable, kFunction, kPartition, kCrawler}) {
    if (NounOf(kind) == noun) return kind;
  }
  return std::nullopt;
}

Result<Account> Account::Of(Client& catalog, std::string region) {
  Account account{.id = catalog::CatalogSettings().account_id, .region = std::move(region)};
  if (const catalog::Session* session = catalog.local_session()) {
    account.id = session->settings.account_id;
  } else {
    const Json page = TRY(catalog.Call("GetDatabases", Reply("MaxResults", 1)));
    for (const Json& database : page["DatabaseList"].items()) account.id = database["CatalogId"].text();
  }
  return account;
}

std::string Account::Arn(std::string_view resource) const {
  return fmt::format("arn:aws:glue:{}:{}:{}", region, id, resource);
}

Entity Entity::FromShown(EntityKind kind, Json shown) {
  if (kind == kCrawler) shown.Set("Schedule", shown["Schedule"]["ScheduleExpression"]);
  if (WordsOf(kind).input.empty()) return {kind, std::move(shown)};
  Entity entity{kind, ParentsOf(kind, shown)};
  entity.request.Set(WordsOf(kind).input, std::move(shown));
  return entity;
}

std::string Entity::create_operation() const { return fmt::format("Create{}", WordsOf(kind).in_operations); }

std::string Entity::name() const {
  const Json& own = OwnName(*this);
  const std::string database = ToLower(request["DatabaseName"].text());
  if (kind == kPartition) return fmt::format("{}.{} {}", database, ToLower(request["TableName"].text()), own.Dump());
  if (IsInDatabase(kind)) return database + '.' + ToLower(own.text());
  return kind == kDatabase ? ToLower(own.text()) : own.text();
}

std::string Entity::resource() const {
  const std::string_view word = WordsOf(kind).in_arns;
  if (word.empty()) return "";
  if (!IsInDatabase(kind)) return fmt::format("{}/{}", word, name());
  return fmt::format("{}/{}/{}", word, ToLower(request["DatabaseName"].text()), ToLower(OwnName(*this).text()));
}

Entity Entity::NamesOnly() const {
  Json names = Lookup(*this, WordsOf(kind).name);
  return {kind, kind == kClassifier ? Reply("Classifier", std::move(names)) : std::move(names)};
}

Result<Json> Entity::Find(Client& catalog) const {
  const Words& words = WordsOf(kind);
  return TRY(CallIfExists(catalog, fmt::format("Get{}", words.in_operations), Lookup(*this, words.name_to_get)))
      .Take(words.in_operations);
}

Result<> Entity::Create(Client& catalog) const {
  TRY(catalog.Call(create_operation(), request));
  return {};
}

Result<> Entity::Update(Client& catalog, const Json& current) const {
  if (kind == kClassifier && LosesMembers(request, current))
    return Delete(catalog).and_then([&] { return Create(catalog); });
  const Words& words = WordsOf(kind);
  Json update = request;
  if (!words.name_to_update.empty()) update.Set(words.name_to_update, OwnName(*this));
  if (kind == kTable) update.Set("VersionId", current["VersionId"]);
  if (kind == kCrawler) SpellOutRemovals(update, current);
  TRY(catalog.Call(fmt::format("Update{}", words.in_operations), std::move(update)));
  return {};
}

Result<> Entity::Delete(Client& catalog) const {
  const Words& words = WordsOf(kind);
  TRY(CallIfExists(catalog, fmt::format("Delete{}", words.in_operations), Lookup(*this, words.name_to_delete)));
  return {};
}

}  // namespace limno::glue
