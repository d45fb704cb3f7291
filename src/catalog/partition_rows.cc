#include "catalog/partition_rows.h"

#include "base/bytes.h"
#include "base/digest.h"
#include "base/text.h"
#include "catalog/errors.h"

namespace limno::catalog {
namespace {

// JSON text never holds these bytes.
constexpr char kHole = '\x01';
constexpr char kColumns = '\x02';  // Before and after the member that ExcludeColumnSchema removes.

constexpr std::size_t kHashBytes = 8;

}  // namespace

PartitionRows::PartitionRows(Session& session, const Table& table) : session_(session), table_(table) {
  ending_ =
      Json(Json::Object{
               {"DatabaseName", table.database}, {"TableName", table.name}, {"CatalogId", session.settings.account_id}})
          .Dump();
  ending_.front() = ',';
}

// Holes are the values, the times, the location below the table's, the partition's own parameters, and the counts
// among its descriptor's parameters. Depth 0 is the partition, and 1 its descriptor.
void PartitionRows::Split(const Json& object, int depth, std::string& row) {
  const auto text_hole = [&](std::string_view shared, std::string_view own) {
    template_ += '"';
    AppendJsonEscaped(template_, shared);
    template_.append({kHole, '"'});
    hole_.clear();
    AppendJsonEscaped(hole_, own);
    AppendSized(row, hole_);
  };
  const auto start_member = [&](char& before, std::string_view name) {
    template_.append({std::exchange(before, ','), '"'});
    AppendJsonEscaped(template_, name);
    template_ += "\":";
  };
  char before = depth == 0 ? ',' : '{';
  for (const auto& [name, value] : object.members()) {
    if (name == "Values" || name == "Columns") continue;
    start_member(before, name);
    if (name == "StorageDescriptor") {
      Split(value, 1, row);
    } else if (name == "Location") {
      const std::size_t shared = value.text().starts_with(table_.location) ? table_.location.size() : 0;
      text_hole(table_.location.substr(0, shared), std::string_view(value.text()).substr(shared));
    } else if (name == "Parameters" && !value.members().empty()) {
      char before_parameter = '{';
      for (const auto& [key, text] : value.members()) {
        start_member(before_parameter, key);
        depth == 0 || AllDigits(text.text()) ? text_hole("", text.text()) : text.DumpTo(template_);
      }
      template_ += '}';
    } else if (depth == 0 && value.is_number()) {
      template_ += kHole;
      AppendSized(row, value.Dump());
    } else {
      value.DumpTo(template_);
    }
  }
  // A descriptor always has other members, since some are filled in.
  if (const Json& columns = object["Columns"]) {
    template_.append(1, kColumns).append(",\"Columns\":");
    columns.DumpTo(template_);
    template_ += kColumns;
  }
  if (depth > 0) template_ += '}';
}

Result<std::string> PartitionRows::Encode(const Json& partition) {
  std::string row(kHashBytes, '\0');
  template_ = std::string("{\"Values\":") + kHole;
  AppendSized(row, partition["Values"].Dump());
  Split(partition, 0, row);
  const std::uint64_t hash = Hash(template_);
  row.replace(0, kHashBytes, SortableBytes(hash));
  if (known_.try_emplace(hash, template_).second) {
    TRY(session_.store.Insert(table_.templates(), SortableBytes(hash), template_));
  }
  return row;
}

Result<> PartitionRows::Render(std::string_view row, bool with_columns, std::string& out) {
  ByteReader holes(row);
  const std::string_view hash = holes.Bytes(kHashBytes);
  if (!holes.ok()) return DamagedCatalog("a partition");
  std::string& stored = known_[BigEndian<std::uint64_t>(hash)];
  if (stored.empty()) stored = TRY(session_.store.Get(table_.templates(), hash)).value_or("");
  const auto fill = [&](std::string_view text) {
    for (std::size_t hole = 0; (hole = text.find(kHole)) != std::string_view::npos; text.remove_prefix(hole + 1)) {
      out.append(text.substr(0, hole)).append(holes.Sized());
    }
    out += text;
  };
  std::string_view rest = stored;
  if (const std::size_t start = rest.find(kColumns); start != std::string_view::npos) {
    const std::size_t end = rest.rfind(kColumns);
    fill(rest.substr(0, start));
    if (with_columns) out += rest.substr(start + 1, end - start - 1);
    rest.remove_prefix(end + 1);
  }
  fill(rest);
  if (!holes.ok() || !holes.empty()) return DamagedCatalog("a partition");
  out += ending_;
  return {};
}

Result<std::vector<std::string>> PartitionRows::Values(std::string_view row) {
  ByteReader holes(row);
  holes.Bytes(kHashBytes);
  return TRY(Record::ParseStored(holes.Sized())).texts();
}

}  // namespace limno::catalog
