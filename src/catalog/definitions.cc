#include "catalog/definitions.h"

#include "catalog/paging.h"
#include "catalog/record.h"

namespace limno::catalog {

Result<Json> Definitions::Find(std::string_view name) const {
  const auto row = TRY(store_.Get(shelf(), name));
  return row ? Record::ParseStored(*row) : Json();
}

Result<Json::Object> Definitions::All() const {
  Json::Object all;
  TRY(store_.Scan(shelf(), {}, Order::kAscending, [&](std::string_view name, std::string_view row) -> Result<bool> {
    all.emplace_back(name, TRY(Record::ParseStored(row)));
    return true;
  }));
  return all;
}

Result<Json> Definitions::Get(std::string_view name) const {
  Json definition = TRY(Find(name));
  if (!definition) return Missing(name);
  return definition;
}

Result<> Definitions::Create(std::string_view name, const Json& definition) {
  if (TRY(store_.Insert(shelf(), name, definition.Dump()))) return {};
  return Fail(ErrorKind::kAlreadyExists, "{} {} already exists.", Noun(), name);
}

Result<> Definitions::Delete(std::string_view name) {
  if (!TRY(store_.Erase(shelf(), name))) return Missing(name);
  return {};
}

Result<> Definitions::Put(std::string_view name, const Json& definition) {
  if (definition) return store_.Put(shelf(), name, definition.Dump());
  TRY(store_.Erase(shelf(), name));
  return {};
}

Result<Json> Definitions::List(const Json& request, std::string_view list_name,
                               const std::function<Result<Json>(Json)>& render) const {
  return ListPage(store_, shelf(), request, list_name, 1000,
                  [&](std::string_view, std::string_view row) { return Record::ParseStored(row).and_then(render); });
}

Failure Definitions::Missing(std::string_view name) const {
  return Fail(ErrorKind::kNotFound, "{} entry with name {} does not exist", Noun(), name);
}

std::string_view Definitions::Noun() const {
  switch (kind_) {
    case DefinitionKind::kConnection:
      return "Connection";
    case DefinitionKind::kClassifier:
      return "Classifier";
    case DefinitionKind::kCrawler:
      return "Crawler";
    default:
      return "Definition";
  }
}

}  // namespace limno::catalog
