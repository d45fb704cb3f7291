#include "catalog/record.h"

#include "base/bytes.h"
#include "catalog/errors.h"

namespace limno::catalog {

Result<Json> Record::ParseStored(std::string_view json) {
  Result<Json> parsed = Json::Parse(json);
  if (!parsed) return DamagedCatalog("a stored definition");
  return parsed;
}

Result<Record> Record::Decode(std::string_view row) {
  ByteReader in(row);
  Json facts = TRY(ParseStored(in.Sized()));
  return Record{.facts = std::move(facts), .document = std::string(in.rest())};
}

Result<std::optional<Record>> Record::Find(Transaction& store, Shelf shelf, std::string_view key) {
  const auto row = TRY(store.Get(shelf, key));
  if (!row) return std::nullopt;
  return TRY(Decode(*row));
}

std::string Record::Encode() const {
  std::string row;
  AppendSized(row, facts.Dump());
  return row + document;
}

}  // namespace limno::catalog
