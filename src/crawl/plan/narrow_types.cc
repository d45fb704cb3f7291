#include "crawl/plan/narrow_types.h"

#include <ranges>
#include <unordered_set>

#include "base/digest.h"
#include "base/location.h"
#include "base/text.h"
#include "crawl/plan/clashes.h"
#include "rows/source.h"
#include "rows/spelling.h"
#include "schema/type_text.h"

namespace limno::crawl {
namespace {

using enum schema::TypeKind;

bool HasNarrowPart(const schema::Type& type) {
  constexpr std::array kNarrow = {kTinyint, kSmallint, kDecimal, kChar, kVarchar};
  return std::ranges::contains(kNarrow, type.kind()) ||
         std::ranges::any_of(type.children(), HasNarrowPart, &schema::Field::type);
}

// What is no number at all shows in the inferred type.
bool NumberFits(std::string_view text, const schema::Type& type) {
  const std::optional<std::string> plain = rows::PlainNumber(Trim(text), {});
  if (!plain) return true;
  if (type.kind() == kDecimal) return rows::WithScale(*plain, type.precision(), type.scale()).has_value();
  return type.kind() == kTinyint ? ParseNumber<std::int8_t>(*plain).has_value()
                                 : ParseNumber<std::int16_t>(*plain).has_value();
}

bool Fits(const rows::Value& value, const schema::Type& type) {
  if (value.kind == rows::Value::kNull) return true;
  if (type.kind() == kChar || type.kind() == kVarchar)
    return std::cmp_less_equal(CountCodePoints(value.text), type.precision());
  if (!type.is_nested()) return !HasNarrowPart(type) || NumberFits(value.text, type);
  if (value.kind < rows::Value::kList) return true;
  return std::ranges::all_of(value.items, [&](const rows::Value& item) {
    if (type.kind() != kStruct) return Fits(item, type.children().back().type);
    const auto has_its_name = [&](const schema::Field& field) { return EqualsIgnoringCase(field.name, item.key); };
    const auto field = std::ranges::find_if(type.children(), has_its_name);
    return field == type.children().end() || Fits(item, field->type);
  });
}

struct NarrowColumn {
  std::string name;
  schema::Type type;
  std::size_t position = 0;  // Among the inferred columns.
  std::string key;           // In files that are read by name.
  std::optional<TableFacts::Misfit> misfit;
};

std::vector<NarrowColumn> NarrowColumns(const InferredTable& table, const catalog::Table& merged,
                                        const Sources& sources) {
  std::vector<NarrowColumn> narrow;
  for (const auto& [column, source] : std::views::zip(merged.storage.columns, sources)) {
    if (!source || column.type == table.columns[*source].type.ToString()) continue;
    const schema::Type type = schema::ParseType(column.type).value_or(schema::Type());
    if (!HasNarrowPart(type)) continue;
    const std::string& name = table.columns[*source].name;
    const std::string_view mapped = ValueOf(table.name_mappings, "mapping." + name);
    narrow.push_back({column.name, type, *source, std::string(mapped.empty() ? name : mapped)});
  }
  return narrow;
}

const rows::Value* CellOf(const NarrowColumn& column, const rows::Value& row, classify::Binding binding) {
  if (binding == classify::Binding::kByPosition) {
    return column.position < row.items.size() ? &row.items[column.position] : nullptr;
  }
  const auto item =
      std::ranges::find_if(row.items, [&](const auto& it) { return EqualsIgnoringCase(it.key, column.key); });
  return item == row.items.end() ? nullptr : &*item;
}

// Changes with the file.
std::uint64_t IdentityOf(const FolderSummary& folder, const FileEntry& file) {
  return Hash(folder.url() + file.object.name, file.object.stamp ^ file.object.size);
}

void VisitTextFiles(const InferredTable& table, const std::function<void(const Part&, const FileEntry&)>& visit) {
  for (const InferredPartition& partition : table.partitions) {
    for (const Part& part : partition.parts) {
      if (part.file->self_describing || !rows::CanRead(*part.file)) continue;
      part.folder->VisitFiles([&](const FileEntry& file) {
        if (file.verdict == part.group->verdict) visit(part, file);
        return true;
      });
    }
  }
}

// Those that the crawl before has checked.
std::unordered_set<std::uint64_t> EarlierFiles(const Survey* earlier, const std::string& location) {
  std::unordered_set<std::uint64_t> files;
  if (earlier == nullptr) return files;
  for (const FolderSummary& folder : earlier->Below(location.ends_with('/') ? location : ParentFolder(location))) {
    folder.VisitFiles([&](const FileEntry& file) {
      files.insert(IdentityOf(folder, file));
      return true;
    });
  }
  return files;
}

Result<> CheckFile(objects::ObjectStore& objects, const Part& part, const FileEntry& file,
                   std::span<NarrowColumn> columns) {
  const rows::Source source{part.folder->url(), file.object, part.file, file.details};
  const Result<> read = rows::VisitRows(objects, source, [&](const rows::Value& row) {
    for (NarrowColumn& column : columns) {
      const rows::Value* value = column.misfit ? nullptr : CellOf(column, row, part.file->binding);
      if (value == nullptr || Fits(*value, column.type)) continue;
      column.misfit = {column.name, source.url(), IdentityOf(*part.folder, file)};
    }
  });
  // A file that has changed or gone since it was listed is checked by the next crawl.
  const bool may_go_on =
      read || (read.error().kind != ErrorKind::kUnavailable && read.error().kind != ErrorKind::kCancelled);
  return may_go_on ? Result<>() : read;
}

}  // namespace

Result<> CheckNarrowTypes(PlanBuilder& builder, const InferredTable& table, const catalog::Table& merged,
                          const Sources& sources) {
  TableFacts& facts = builder.facts;
  std::vector<NarrowColumn> columns = NarrowColumns(table, merged, sources);
  std::string types;
  for (const NarrowColumn& column : columns) types += fmt::format("{}:{} ", column.name, column.type.ToString());
  const std::vector<TableFacts::Misfit> known = std::exchange(facts.misfits, {});
  bool stands = std::exchange(facts.checked_types, types) == types;
  if (columns.empty()) return {};

  // What the crawl before found stands, unless a file that did not fit has changed: the next one may not fit either.
  std::unordered_set<std::uint64_t> present;
  VisitTextFiles(table,
                 [&](const Part& part, const FileEntry& file) { present.insert(IdentityOf(*part.folder, file)); });
  for (const TableFacts::Misfit& misfit : known) {
    const auto column = std::ranges::find(columns, misfit.column, &NarrowColumn::name);
    const bool holds = stands && column != columns.end() && present.contains(misfit.identity);
    if (holds) column->misfit = misfit;
    stands = stands && holds;
  }
  const auto checked = EarlierFiles(stands ? builder.context.earlier_survey : nullptr, table.location);

  Result<> outcome;
  VisitTextFiles(table, [&](const Part& part, const FileEntry& file) {
    const bool is_open = std::ranges::any_of(columns, [](const NarrowColumn& column) { return !column.misfit; });
    if (outcome && is_open && !checked.contains(IdentityOf(*part.folder, file))) {
      outcome = CheckFile(*builder.context.objects, part, file, columns);
    }
  });
  TRY(std::move(outcome));

  for (const NarrowColumn& column : columns) {
    if (!column.misfit) continue;
    facts.misfits.push_back(*column.misfit);
    const std::string cause = fmt::format("the column {} is declared as {}, but the files hold values beyond that",
                                          column.name, column.type.ToString());
    builder.plan.findings.Add(EditConflict(cause, "queries return NULL, or rounded or cut values, for those"),
                              column.misfit->file);
  }
  return {};
}

}  // namespace limno::crawl
