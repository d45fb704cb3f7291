#include "classify/self_describing/schema_walk.h"

#include <algorithm>

#include "base/text.h"
#include "classify/self_describing/container.h"

namespace limno::classify {
namespace {

// "column a holds", "columns a, b, c and 2 more hold"
std::string ColumnsHold(std::span<const std::string> columns) {
  constexpr std::size_t kMaxNamed = 3;
  if (columns.size() == 1) return fmt::format("column {} holds", columns.front());
  std::string names = Join(columns.first(std::min(kMaxNamed, columns.size())), ", ");
  if (columns.size() > kMaxNamed) names += fmt::format(" and {} more", columns.size() - kMaxNamed);
  return fmt::format("columns {} hold", names);
}

}  // namespace

Result<> SchemaWalk::Visit(int depth) {
  if (depth > schema::kMaxTypeDepth) {
    return Fail(ErrorKind::kLimitExceeded, "{} is nested more than {} levels deep",
                column_.empty() ? "a column" : "column " + column_, schema::kMaxTypeDepth)
        .Fix("flatten the column, or exclude the file");
  }
  if (++visited_ > schema::kMaxColumns) return TooManyColumns();
  return {};
}

Failure SchemaWalk::TooManyColumns() {
  return Fail(ErrorKind::kLimitExceeded, "its schema has more than {} columns and nested fields",
              WithThousands(schema::kMaxColumns))
      .Fix("split the data over several tables, or exclude the file");
}

Result<> SchemaWalk::CountName(std::string_view name) {
  name_bytes_ += name.size();
  if (name_bytes_ > kMaxMetadataBytes) return MetadataTooLarge("expanded schema");
  return {};
}

void SchemaWalk::StartColumn(std::string_view name) {
  constexpr std::size_t kMaxNameBytes = 255;
  column_ = Printable(Truncate(name, kMaxNameBytes));
}

Type SchemaWalk::Flag(const Quirk& quirk, Type declared) {
  Flagged& flagged = flagged_[quirk.code];
  flagged.quirk = &quirk;
  if (flagged.columns.empty() || flagged.columns.back() != column_) flagged.columns.push_back(column_);
  return declared;
}

Type SchemaWalk::Flag(const Quirk& quirk, Type declared, Type inferred) {
  has_inferred_ = true;
  return Flag(quirk, std::move(typing_ == kDeclared ? declared : inferred));
}

Type SchemaWalk::Struct(std::vector<Field> fields) {
  return fields.empty() ? Flag(kEmptyStruct, TypeKind::kString) : Type::Struct(std::move(fields));
}

std::vector<Note> SchemaWalk::notes() const {
  std::vector<Note> notes;
  for (const auto& [code, flagged] : flagged_) {
    notes.push_back({.code = std::string(code),
                     .severity = flagged.quirk->severity,
                     .cause = fmt::format("{} {}", ColumnsHold(flagged.columns), flagged.quirk->holds),
                     .effect = std::string(flagged.quirk->effect),
                     .remedy = std::string(flagged.quirk->remedy)});
  }
  return notes;
}

Result<WalkedSchema> WalkSchema(const std::function<Result<Schema>(SchemaWalk&)>& convert) {
  SchemaWalk walk;
  Schema columns = TRY(convert(walk));
  if (walk.has_inferred()) {
    SchemaWalk again(SchemaWalk::kInferred);
    const Schema inferred = TRY(convert(again));
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (inferred[i].type != columns[i].type) columns[i].inferred = inferred[i].type;
    }
  }
  return WalkedSchema{std::move(columns), walk.notes()};
}

}  // namespace limno::classify
