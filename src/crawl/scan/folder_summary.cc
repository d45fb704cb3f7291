#include "crawl/scan/folder_summary.h"

#include <algorithm>
#include <unordered_map>

#include "base/bytes.h"
#include "base/digest.h"

namespace limno::crawl {
namespace {

void AppendTexts(std::string& out, std::span<const std::string> texts) {
  AppendVarint(out, texts.size());
  for (const std::string& text : texts) AppendSized(out, text);
}

std::vector<std::string> ReadTexts(ByteReader& in) {
  std::vector<std::string> texts;
  for (std::uint64_t count = in.Varint(); count > 0 && in.ok(); --count) texts.emplace_back(in.Sized());
  return texts;
}

classify::RootTable ReadRootTable(ByteReader& in) {
  classify::RootTable table{.name_suffix = std::string(in.Sized())};
  auto classification = classify::DecodeClassification(in.Sized());
  if (!classification) in.Fail();
  table.classification = std::move(classification).value_or(classify::Classification());
  for (std::uint64_t count = in.Varint(); count > 0 && in.ok(); --count) {
    const std::string_view folder = in.Sized();
    table.partitions.emplace_back(folder, ReadTexts(in));
  }
  return table;
}

}  // namespace

Totals& Totals::operator+=(const Totals& other) {
  files += other.files;
  bytes += other.bytes;
  records += other.records;
  record_bytes += other.record_bytes;
  return *this;
}

FolderSummary::FolderSummary(std::string url, std::span<const FileEntry> files) : url_(std::move(url)) {
  std::unordered_map<const Verdict*, std::size_t> group_of;
  std::string_view previous;
  for (const FileEntry& file : files) {
    const auto [group, is_new] = group_of.try_emplace(file.verdict, groups_.size());
    if (is_new) groups_.push_back({.verdict = file.verdict});
    groups_[group->second].totals += Totals::Of(file);

    // Neighbours' names mostly start alike.
    const std::string_view name = file.object.name;
    const auto shared = static_cast<std::size_t>(std::ranges::mismatch(name, previous).in1 - name.begin());
    AppendVarint(packed_files_, shared);
    AppendSized(packed_files_, name.substr(shared));
    for (const std::uint64_t number :
         {group->second, file.object.size, file.object.stamp, file.records, file.record_size}) {
      AppendVarint(packed_files_, number);
    }
    AppendTexts(packed_files_, file.details);
    previous = name;
  }
  packed_files_.shrink_to_fit();
}

FolderSummary::FolderSummary(std::string url, std::uint64_t stamp, std::vector<classify::RootTable> tables)
    : url_(std::move(url)), root_stamp_(stamp), root_tables_(std::move(tables)) {}

bool FolderSummary::has_data() const {
  return std::ranges::any_of(groups_, [](const FileGroup& group) { return group.verdict->status == Status::kData; });
}

std::uint64_t FolderSummary::Digest(std::uint64_t seed) const { return Hash(packed_files_, seed); }

void FolderSummary::VisitFiles(const std::function<bool(const FileEntry&)>& visit) const {
  FileEntry file;
  for (ByteReader in(packed_files_); !in.empty();) {
    file.object.name.resize(std::min<std::uint64_t>(in.Varint(), file.object.name.size()));
    file.object.name += in.Sized();
    const std::uint64_t group = in.Varint();
    for (std::uint64_t* number : {&file.object.size, &file.object.stamp, &file.records, &file.record_size}) {
      *number = in.Varint();
    }
    file.details = ReadTexts(in);
    if (!in.ok() || group >= groups_.size()) return;
    file.verdict = groups_[group].verdict;
    if (!visit(file)) return;
  }
}

std::string FolderSummary::Encode() const {
  std::string bytes;
  AppendVarint(bytes, groups_.size());
  for (const auto& [verdict, totals] : groups_) {
    for (const std::uint64_t number : {verdict->id, totals.files, totals.bytes, totals.records, totals.record_bytes}) {
      AppendVarint(bytes, number);
    }
  }
  AppendSized(bytes, packed_files_);
  AppendVarint(bytes, root_stamp_);
  for (const classify::RootTable& table : root_tables_) {
    AppendSized(bytes, table.name_suffix);
    AppendSized(bytes, classify::Encode(table.classification));
    AppendVarint(bytes, table.partitions.size());
    for (const auto& [folder, values] : table.partitions) {
      AppendSized(bytes, folder);
      AppendTexts(bytes, values);
    }
  }
  return bytes;
}

std::optional<FolderSummary> FolderSummary::Decode(std::string url, std::string_view bytes, const Verdicts& verdicts) {
  FolderSummary summary(std::move(url), 0, {});
  ByteReader in(bytes);
  for (std::uint64_t count = in.Varint(); count > 0 && in.ok(); --count) {
    summary.groups_.push_back({verdicts.Find(in.Varint()), {in.Varint(), in.Varint(), in.Varint(), in.Varint()}});
    if (summary.groups_.back().verdict == nullptr) in.Fail();
  }
  summary.packed_files_ = in.Sized();
  summary.root_stamp_ = in.Varint();
  while (!in.empty()) summary.root_tables_.push_back(ReadRootTable(in));
  return in.ok() ? std::optional(std::move(summary)) : std::nullopt;
}

}  // namespace limno::crawl
