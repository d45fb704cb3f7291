#include <algorithm>
#include <set>

#include "base/text.h"
#include "repair/plan.h"
#include "schema/hive_names.h"
#include "schema/merge.h"
#include "schema/type_text.h"

namespace limno::repair {
namespace {

using enum schema::TypeKind;

using Weight = std::pair<std::uint64_t, std::uint64_t>;  // Files, then rows.

// The files that have a type for one column or field.
struct Vote {
  schema::Type type;
  Weight weight;
};

void Add(Weight& sum, const Weight& more) { sum = {sum.first + more.first, sum.second + more.second}; }

// Types of one family widen to one that holds all their values.
schema::TypeKind FamilyOf(const schema::Type& type) {
  if (type.is_number()) return kDouble;
  if (type.kind() == kDate) return kTimestamp;
  if (type.kind() == kMap) return kStruct;
  return type.kind() == kChar || type.kind() == kVarchar || type.kind() == kUnion ? kString : type.kind();
}

// In a tie it is string, which takes every value.
schema::TypeKind MostCommonFamily(std::span<const Vote> votes) {
  std::map<schema::TypeKind, Weight> weights;
  for (const Vote& vote : votes) {
    if (vote.type.kind() != kNull) Add(weights[FamilyOf(vote.type)], vote.weight);
  }
  const auto weight_of = [](const auto& entry) { return entry.second; };
  const auto most = std::ranges::max_element(weights, {}, weight_of);
  return most != weights.end() && std::ranges::count(weights, most->second, weight_of) == 1 ? most->first : kString;
}

std::string Below(const std::string& path, std::string_view name) {
  return (path.empty() ? "" : path + '.') + ToLower(name);
}

class ColumnPlanner {
 public:
  ColumnPlanner(Dataset& dataset, const AskedTypes& asked, std::set<std::string>& used)
      : dataset_(dataset), asked_(asked), used_(used) {}

  void Plan() {
    std::vector<Variant> variants = Variants();
    NameHeaderlessFiles(variants);
    ShareHeaderSpellings(variants);

    ShareDayOrders(variants);
    std::vector<Vote> votes;
    for (const auto& [contents, weight] : variants) votes.push_back({schema::Type::Struct(contents->columns), weight});
    const schema::Type source = ChooseFields(votes, "");
    schema::Schema columns(source.children().begin(), source.children().end());
    // Engines refuse a column that is named like a key, and its values may differ from the folder's.
    for (schema::Field& column : columns) {
      if (std::ranges::contains(dataset_.keys, ToLower(column.name))) column.name += "_in_file";
    }
    dataset_.row =
        Build({.type = source}, {.type = schema::Type::Struct(schema::ToHiveNames(columns, true).columns)}, "", false);
  }

 private:
  using Variant = std::pair<FileColumns*, Weight>;

  // The most common first, so that its order of columns is the copy's.
  [[nodiscard]] std::vector<Variant> Variants() const {
    std::vector<Variant> variants;
    std::map<const FileColumns*, std::size_t> known;
    for (const SourceFile& file : dataset_.files) {
      const auto [index, is_new] = known.try_emplace(file.contents.get(), variants.size());
      if (is_new) variants.emplace_back(file.contents.get(), Weight());
      Add(variants[index->second].second, {1, file.entry.records});
    }
    std::ranges::stable_sort(variants, std::greater(), [](const Variant& it) { return it.second.first; });
    return variants;
  }

  // One whose types show a further column in front holds changes: AWS DMS writes I, U or D there.
  void NameHeaderlessFiles(std::span<const Variant> variants) {
    const auto width = [](const Variant& it) { return it.first->columns.size(); };
    const schema::Schema& plain = std::ranges::min(variants, {}, width).first->columns;
    std::vector<schema::Schema*> of_changes;
    for (const auto& [contents, weight] : variants) {
      if (crawl::MayBeShifted(plain, contents->columns) && !crawl::IsPrefixCompatible(plain, contents->columns))
        of_changes.push_back(&contents->columns);
    }
    NameUnnamedColumns(variants);
    for (schema::Schema* columns : of_changes) {
      const std::string name = std::ranges::contains(plain, "op", &schema::Field::name) ? "_op" : "op";
      columns->front().name = name;
      for (std::size_t i = 0; i < plain.size(); ++i) (*columns)[i + 1].name = plain[i].name;
      NoteOnce("the column in front of the change files named " + name);
    }
  }

  // A header that spells a name otherwise, in the same place, takes the most common file's spelling.
  void ShareHeaderSpellings(std::span<const Variant> variants) {
    for (const auto& [contents, weight] : variants) {
      const schema::Schema& usual = variants.front().first->columns;
      for (std::size_t i = 0; i < std::min(contents->spellings.size(), usual.size()); ++i) {
        std::string& name = contents->columns[i].name;
        if (EqualsIgnoringCase(name, usual[i].name) || !crawl::IsSameName(name, usual[i].name) ||
            std::ranges::contains(contents->columns, usual[i].name, &schema::Field::name))
          continue;
        NoteOnce(fmt::format("{} taken for {}", name, usual[i].name));
        name = usual[i].name;
      }
    }
  }

  void NoteOnce(std::string change) {
    if (!std::ranges::contains(dataset_.changes, change)) dataset_.changes.push_back(std::move(change));
  }

  // Files without a header take the names of the most common file that is as wide, or else of all the others.
  static void NameUnnamedColumns(std::span<const Variant> variants) {
    const auto is_unnamed = [](const Variant& it) {
      return std::ranges::all_of(it.first->columns, crawl::IsGeneratedName, &schema::Field::name);
    };
    schema::SchemaUnion all;
    std::map<std::size_t, const schema::Schema*> by_width;
    for (const Variant& variant : variants) {
      if (is_unnamed(variant)) continue;
      all.Add(variant.first->columns);
      by_width.emplace(variant.first->columns.size(), &variant.first->columns);
    }
    for (const Variant& variant : variants) {
      if (!is_unnamed(variant)) continue;
      schema::Schema& columns = variant.first->columns;
      const schema::Schema& names = by_width.contains(columns.size()) ? *by_width[columns.size()] : all.fields();
      for (std::size_t i = 0; i < columns.size(); ++i)
        columns[i].name = i < names.size() ? names[i].name : fmt::format("col{}", i);
    }
  }

  // A file from the first twelve days of a month cannot show its order of day and month, but its siblings do.
  void ShareDayOrders(std::span<const Variant> variants) {
    const auto for_each_spelling = [&](const auto& visit) {
      for (const auto& [contents, weight] : variants) {
        for (std::size_t i = 0; i < contents->spellings.size(); ++i)
          visit(spellings_[contents->columns[i].name], contents->spellings[i]);
      }
    };
    for_each_spelling([](Spelling& all, const Spelling& own) {
      all.day_first |= own.day_first;
      all.month_first |= own.month_first;
      all.decimal_comma |= own.decimal_comma;
    });
    for_each_spelling([](const Spelling& all, Spelling& own) {
      if (own.day_first || own.month_first) return;
      own.day_first = all.day_first;
      own.month_first = all.month_first;
    });
  }

  schema::Type Choose(std::vector<Vote> votes, const std::string& path) {
    if (const schema::Type* asked = Asked(path)) {
      dataset_.changes.push_back(fmt::format("{} cast to {}, as asked", path, asked->ToString()));
      return *asked;
    }
    const schema::TypeKind family = MostCommonFamily(votes);
    std::set<std::string> outliers;
    std::erase_if(votes, [&](const Vote& vote) {
      if (FamilyOf(vote.type) == family) return false;
      if (vote.type.kind() != kNull) outliers.emplace(schema::KindName(vote.type.kind()));
      return true;
    });
    schema::Type type = Widest(votes, family, path);
    if (!outliers.empty()) {
      dataset_.changes.push_back(fmt::format("{} cast to {}, from {}", path, schema::KindName(type.kind()),
                                             Join(std::vector(outliers.begin(), outliers.end()), " and ")));
    }
    const Spelling spelling = spellings_.contains(path) ? spellings_[path] : Spelling();
    if (family == kDouble && spelling.decimal_comma) dataset_.changes.push_back(path + " read with a decimal comma");
    if (family == kTimestamp && spelling.day_first != spelling.month_first)
      dataset_.changes.push_back(fmt::format("{} read with the {} first", path, spelling.day_first ? "day" : "month"));
    return type;
  }

  schema::Type Widest(std::span<const Vote> votes, schema::TypeKind family, const std::string& path) {
    const auto any_is = [&](schema::TypeKind kind) {
      return std::ranges::any_of(votes, [&](const Vote& vote) { return vote.type.kind() == kind; });
    };
    if (family == kTimestamp) return any_is(kTimestamp) ? kTimestamp : kDate;
    if (family == kStruct && !any_is(kMap)) return ChooseFields(votes, path);
    if (family == kDouble) {
      return std::ranges::fold_left(
          votes, schema::Type(), [](const schema::Type& all, const Vote& it) { return schema::Merge(all, it.type); });
    }
    if (family != kStruct && family != kArray) return family;
    std::vector<Vote> keys;
    std::vector<Vote> items;
    for (const auto& [type, weight] : votes) {
      keys.push_back({type.kind() == kMap ? type.child(0) : kString, weight});
      for (const schema::Field& child : type.children().subspan(type.kind() == kMap ? 1 : 0))
        items.push_back({child.type, weight});
    }
    const schema::Type item = Choose(std::move(items), path + "[]");
    return family == kArray ? schema::Type::Array(item)
                            : schema::Type::Map(Choose(std::move(keys), path + " keys"), item);
  }

  schema::Type ChooseFields(std::span<const Vote> votes, const std::string& path) {
    schema::SchemaUnion all;
    for (const Vote& vote : votes) all.Add(vote.type.children());
    schema::Schema fields = std::move(all).fields();
    Column index;
    for (const schema::Field& field : fields) index.children.push_back({.source_name = field.name});
    index.IndexChildren();
    std::vector<std::vector<Vote>> votes_of(fields.size());
    for (const Vote& vote : votes) {
      for (const schema::Field& field : vote.type.children())
        votes_of[*index.Find(field.name)].push_back({field.type, vote.weight});
    }
    for (std::size_t i = 0; i < fields.size(); ++i)
      fields[i] = {.name = fields[i].name, .type = Choose(std::move(votes_of[i]), Below(path, fields[i].name))};
    return fields.empty() && !path.empty() ? kString : schema::Type::Struct(std::move(fields));
  }

  const schema::Type* Asked(const std::string& path) {
    auto asked = asked_.find(Below(ToLower(dataset_.name), path));
    if (asked == asked_.end()) asked = asked_.find(path);
    if (asked == asked_.end()) return nullptr;
    used_.insert(asked->first);
    return &asked->second;
  }

  Column Build(const schema::Field& source, const schema::Field& named, const std::string& path, bool is_asked_for) {
    Column column{.name = named.name,
                  .source_name = source.name,
                  .path = path,
                  .type = named.type,
                  .is_asked_for = is_asked_for || (!path.empty() && Asked(path) != nullptr)};
    if (!EqualsIgnoringCase(source.name, named.name))
      dataset_.changes.push_back(fmt::format("{} renamed to {}", source.name, named.name));
    for (std::size_t i = 0; i < source.type.children().size(); ++i) {
      const schema::Field& child = source.type.children()[i];
      column.children.push_back(Build(child, named.type.children()[i],
                                      source.type.kind() == kStruct ? Below(path, child.name) : path + "[]",
                                      column.is_asked_for));
    }
    column.IndexChildren();
    return column;
  }

  Dataset& dataset_;
  const AskedTypes& asked_;
  std::set<std::string>& used_;
  std::map<std::string, Spelling> spellings_;
};

}  // namespace

Result<> PlanColumns(Plan& plan, const AskedTypes& asked) {
  std::set<std::string> used;
  for (Dataset& dataset : plan.datasets) ColumnPlanner(dataset, asked, used).Plan();
  for (const auto& [path, type] : asked) {
    if (used.contains(path)) continue;
    return Fail(ErrorKind::kInvalidInput, "no file has a column named {}", path)
        .Fix("see the columns with --dry-run, and without --type");
  }
  return {};
}

}  // namespace limno::repair
