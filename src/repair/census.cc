#include "repair/census.h"

#include <algorithm>

#include "base/text.h"
#include "base/work_queue.h"
#include "classify/text/value_type.h"
#include "rows/source.h"

namespace limno::repair {
namespace {

using enum schema::TypeKind;

// The values of one column or field, and of those that its type has below it.
class Tally {
 public:
  explicit Tally(schema::Type type) : type_(std::move(type)) {
    for (const schema::Field& child : type_.children()) {
      named_.emplace(ToLower(child.name), children_.size());
      children_.emplace_back(child.type);
    }
  }

  void Add(const rows::Value& value) {
    if (value.kind == rows::Value::kNull) return;
    ++values_;
    if (value.kind == rows::Value::kBoolean) ++booleans_;
    if (value.kind == rows::Value::kNumber) {
      ++numbers_;
      number_type_.Add(value.text);
    }
    if (value.kind < rows::Value::kList || children_.empty()) return;
    for (const rows::Value& item : value.items) {
      if (type_.kind() != kStruct) {
        children_.back().Add(item);
      } else if (const auto child = named_.find(ToLower(item.key)); child != named_.end()) {
        children_[child->second].Add(item);
      }
    }
  }

  // A string that stands for mixed types gives way to that of most values.
  [[nodiscard]] schema::Type Usual() const {
    if (values_ == 0 && !type_.is_nested()) return {};
    if (type_.kind() == kString && 2 * numbers_ > values_) return number_type_.declared();
    if (type_.kind() == kString && 2 * booleans_ > values_) return kBoolean;
    if (!type_.is_nested()) return type_;
    schema::Schema children(type_.children().begin(), type_.children().end());
    for (std::size_t i = type_.kind() == kMap ? 1 : 0; i < children.size(); ++i) {
      // Of names that differ in case alone, the first has counted the values of all.
      if (named_.size() == children.size() || type_.kind() != kStruct) children[i].type = children_[i].Usual();
    }
    return type_.WithChildren(std::move(children));
  }

 private:
  schema::Type type_;
  std::vector<Tally> children_;
  std::map<std::string, std::size_t> named_;
  std::uint64_t values_ = 0;
  std::uint64_t booleans_ = 0;
  std::uint64_t numbers_ = 0;
  classify::ValueType number_type_;
};

// Whether a column of delimited text can take the type that was inferred for it without a guess.
class Speller {
 public:
  void Add(const rows::Value& cell) {
    const std::string_view text = Trim(cell.text);
    if (cell.kind == rows::Value::kNull || text.empty() || classify::IsNullSpelling(text) || IsWord(text)) return;
    rows::LearnSpelling(text, spelling_);
    has_unreadable_ = has_unreadable_ || !Reads(text, {.decimal_comma = true, .day_first = true});
    has_doubtful_ = has_doubtful_ || !Reads(text, {.decimal_comma = true, .decimal_point = true});
  }

  [[nodiscard]] const Spelling& spelling() const { return spelling_; }
  [[nodiscard]] bool is_sure() const {
    const bool is_shown =
        spelling_.decimal_comma != spelling_.decimal_point || spelling_.day_first != spelling_.month_first;
    return !has_unreadable_ && (!has_doubtful_ || is_shown);
  }

 private:
  // Such as true and -inf.
  static bool IsWord(std::string_view text) { return std::ranges::none_of(text, IsDigit); }

  static bool Reads(std::string_view text, Spelling spelling) {
    return rows::ParseMoment(text, spelling) || rows::PlainNumber(text, spelling);
  }

  Spelling spelling_;
  bool has_doubtful_ = false;  // A value that reads both ways.
  bool has_unreadable_ = false;
};

bool HasInferred(const schema::Field& column) { return column.inferred.kind() != kNull; }

FileColumns AsClassified(const classify::Classification& file) {
  FileColumns contents{.columns = file.columns};
  if (file.dialect) contents.spellings.resize(file.columns.size());
  // CloudTrail's structs are declared from its documentation, and would have no room for newer fields.
  for (schema::Field& column : contents.columns) {
    if (file.format == "cloudtrail") column.type = kString;
    if (!file.dialect && HasInferred(column)) column.type = column.inferred;
  }
  return contents;
}

Result<> LearnSpellings(objects::ObjectStore& objects, const SourceFile& file) {
  auto& [columns, spellings] = *file.contents;
  std::vector<Speller> spellers(columns.size());
  TRY(rows::VisitRows(objects, file.source(), [&](const rows::Value& row) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (HasInferred(columns[i])) spellers[i].Add(row.items[i]);
    }
  }));
  for (std::size_t i = 0; i < columns.size(); ++i) {
    spellings[i] = spellers[i].spelling();
    if (HasInferred(columns[i]) && spellers[i].is_sure()) columns[i].type = columns[i].inferred;
  }
  return {};
}

Result<> LearnUsualTypes(objects::ObjectStore& objects, const SourceFile& file) {
  Tally tally(schema::Type::Struct(file.contents->columns));
  TRY(rows::VisitRows(objects, file.source(), [&](const rows::Value& row) { tally.Add(row); }));
  const schema::Type usual = tally.Usual();
  file.contents->columns.assign_range(usual.children());
  return {};
}

}  // namespace

Result<> TakeCensus(objects::ObjectStore& objects, Plan& plan, crawl::Progress& progress, unsigned threads) {
  WorkQueue queue(threads);
  for (Dataset& dataset : plan.datasets) {
    std::map<const classify::Classification*, std::shared_ptr<FileColumns>> shared;
    for (SourceFile& file : dataset.files) {
      const classify::Classification& found = *file.classification;
      const bool is_spelled = found.dialect && std::ranges::any_of(found.columns, HasInferred);
      const auto has_note = [&](std::string_view code) {
        return std::ranges::contains(found.notes, code, &Note::code);
      };
      const bool is_read = is_spelled || has_note("mixed_types") || has_note("null_typed_column");
      std::shared_ptr<FileColumns>& contents = is_read ? file.contents : shared[&found];
      if (!contents) contents = std::make_shared<FileColumns>(AsClassified(found));
      file.contents = contents;
      if (!is_read) continue;
      queue.Add([&, is_spelled]() -> Result<> {
        TRY(progress.Check());
        const Result<> learnt = (is_spelled ? LearnSpellings : LearnUsualTypes)(objects, file);
        // A file that is damaged fails again when it is copied, and is reported then.
        return learnt || rows::IsAboutTheFile(learnt.error()) ? Result<>() : learnt;
      });
    }
  }
  return queue.Finish();
}

}  // namespace limno::repair
