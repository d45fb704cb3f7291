#include "crawl/convert/families.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <ranges>

#include "base/text.h"
#include "crawl/group/kinds.h"

namespace limno::crawl {
namespace {

// So that a folder of very many layouts costs linear time.
constexpr std::size_t kMaxCompared = 32;

// The files that have one classification.
struct Variant {
  const classify::Classification* file = nullptr;
  const ColumnSet* columns = nullptr;  // Empty without a header.
  std::size_t kind = 0;
  std::string series;
  std::uint64_t files = 0;
};

// The words of a file's name: "sales" for sales_2024-05.csv, and none for 0001.csv, a.csv or a hash.
std::string SeriesOf(std::string_view name) {
  constexpr std::size_t kShortestWord = 3;
  constexpr std::size_t kShortestHash = 8;
  const auto is_in_token = [](char c) { return IsLetter(c) || IsDigit(c) || (c & 0x80) != 0; };
  const auto join_tokens = [&](char a, char b) { return is_in_token(a) && is_in_token(b); };
  std::string series;
  for (const auto token : name.substr(0, name.find('.')) | std::views::chunk_by(join_tokens)) {
    const std::string word(std::from_range, token | std::views::filter(std::not_fn(IsDigit)));
    const bool is_hash = token.size() >= kShortestHash && std::ranges::all_of(token, IsHexDigit);
    if (word.size() >= kShortestWord && !is_hash) series += ToLower(word) + ' ';
  }
  return series;
}

// The most common first.
std::vector<Variant> VariantsOf(const Unit& unit, const Kinds& kinds, ColumnSets& sets) {
  std::vector<Variant> variants;
  std::unordered_map<const classify::Classification*, std::size_t> numbers;
  for (const Node* folder : unit.folders) {
    VisitDataFiles(*folder, [&](const Part& part, const FileEntry& file) {
      const auto [number, is_new] = numbers.try_emplace(part.file, variants.size());
      if (is_new) variants.push_back({part.file, &sets.Of(*part.file), kinds.Of(part), SeriesOf(file.object.name)});
      ++variants[number->second].files;
    });
  }
  std::ranges::stable_sort(variants, std::greater(), &Variant::files);
  return variants;
}

bool ShareMostColumns(const Variant& a, const Variant& b) {
  return 2 * CountShared(*a.columns, *b.columns) > std::min(a.columns->size(), b.columns->size());
}

// Gives each variant a label, which those of one family share.
using Labels = std::vector<std::size_t>;

// A kind joins a more common one that has most of its columns, unless their files' names tell them apart.
Labels JoinKinds(std::span<const Variant> variants) {
  std::map<std::size_t, std::size_t> label_of_kind;
  std::vector<std::size_t> leaders;
  Labels labels;
  for (const Variant& variant : variants) {
    const auto continues = [&](std::size_t leader) {
      const Variant& other = variants[leader];
      const bool may_be_one_series = other.series == variant.series || other.series.empty() || variant.series.empty();
      return may_be_one_series && ShareMostColumns(other, variant);
    };
    const auto [label, is_new_kind] = label_of_kind.try_emplace(variant.kind, labels.size());
    if (is_new_kind) {
      const auto leader = std::ranges::find_if(leaders, continues);
      if (leader != leaders.end()) label->second = *leader;
      if (leader == leaders.end() && leaders.size() < kMaxCompared) leaders.push_back(labels.size());
    }
    labels.push_back(label->second);
  }
  return labels;
}

// Of files that would be joined, only those stay together that have the very same columns, or are of one series.
Labels SplitBySeries(std::span<const Variant> variants, const Labels& joined) {
  std::map<std::tuple<std::size_t, std::string_view, ColumnSet>, std::size_t> by_columns;
  std::map<std::pair<std::size_t, std::string_view>, std::size_t> by_series;
  Labels labels;
  for (const auto& [variant, family] : std::views::zip(variants, joined)) {
    const std::tuple<std::size_t, std::string_view, ColumnSet> columns(family, variant.file->format, *variant.columns);
    const auto alike = by_columns.find(columns);
    const std::size_t unless_of_series = alike != by_columns.end() ? alike->second : labels.size();
    labels.push_back(by_series.try_emplace({family, variant.series}, unless_of_series).first->second);
    by_columns.try_emplace(columns, labels.back());
  }
  return labels;
}

std::vector<std::uint64_t> FilesByLabel(std::span<const Variant> variants, const Labels& labels) {
  std::vector<std::uint64_t> files(labels.size());
  for (const auto& [variant, label] : std::views::zip(variants, labels)) files[label] += variant.files;
  return files;
}

}  // namespace

Families::Families(const Unit& unit, ColumnSets& sets, bool combine) {
  const Kinds kinds(unit.folders, sets, combine);
  const std::vector<Variant> variants = VariantsOf(unit, kinds, sets);
  Labels labels = JoinKinds(variants);
  std::vector<std::uint64_t> files = FilesByLabel(variants, labels);

  const bool has_main_dataset = unit.pin != nullptr || IsMost(std::ranges::max(files), FilesIn(unit.folders));
  if (!has_main_dataset && !combine && unit.folders.size() == 1) {
    labels = SplitBySeries(variants, labels);
    files = FilesByLabel(variants, labels);
  }

  std::vector<std::size_t> order(labels.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t label) { return files[label]; });
  std::vector<std::size_t> ranks(order.size());
  for (std::size_t rank = 0; rank < order.size(); ++rank) ranks[order[rank]] = rank;
  for (const auto& [variant, label] : std::views::zip(variants, labels)) family_of_.emplace(variant.file, ranks[label]);
  if (unit.pin != nullptr) favoured_ = family_of_.at(kinds.all()[kinds.FavouredBy(sets.Of(unit.pin->columns))].leader);
}

}  // namespace limno::crawl
