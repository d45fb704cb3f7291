#include "crawl/memory.h"

#include <algorithm>
#include <map>

#include "base/bytes.h"
#include "base/digest.h"
#include "catalog/definitions.h"
#include "catalog/trash.h"

namespace limno::crawl {
namespace {

// A survey is rows of two kinds. Verdicts sort first, so they are known when the folders are read.
constexpr char kVerdictRow = 'a';
constexpr char kFolderRow = 'f';

catalog::Definitions Scopes(catalog::Transaction& notes) { return {notes, catalog::DefinitionKind::kCrawlScope}; }
catalog::Shelf RowsOf(const Json& stored) { return {catalog::Space::kCrawlMemory, stored["Id"].integer()}; }

std::map<std::string, const Verdict*> VerdictRows(const Survey* survey) {
  std::unordered_set<const Verdict*> used;
  for (const FolderSummary& folder : survey != nullptr ? survey->folders : std::span<const FolderSummary>()) {
    for (const FileGroup& group : folder.groups()) used.insert(group.verdict);
  }
  std::map<std::string, const Verdict*> rows;
  for (const Verdict* verdict : used) rows.emplace(kVerdictRow + SortableBytes(verdict->id), verdict);
  return rows;
}

// Returns whether the row was sound.
bool AbsorbRow(std::string_view key, std::string_view value, Survey& survey) {
  if (key.starts_with(kVerdictRow)) return survey.verdicts->InternEncoded(value) != nullptr;
  if (!key.starts_with(kFolderRow) || !key.ends_with('/')) return false;
  auto folder = FolderSummary::Decode(survey.root + std::string(key.substr(2)), value, *survey.verdicts);
  if (!folder) return false;
  survey.folders.push_back(*std::move(folder));
  return true;
}

// The folder's path from the root, which is "/".
std::string FolderKey(const Survey& survey, const FolderSummary& folder) {
  return kFolderRow + folder.url().substr(survey.root.size() - 1);
}

Result<> WriteChanges(catalog::Transaction& notes, catalog::Shelf rows, const Survey& survey, const Survey* before,
                      bool& has_changed) {
  auto unused = VerdictRows(before);
  for (const auto& [key, verdict] : VerdictRows(&survey)) {
    if (unused.erase(key) == 0) TRY(notes.Put(rows, key, Encode(*verdict)));
  }
  for (const auto& [key, verdict] : unused) TRY(notes.Erase(rows, key));
  for (const FolderSummary& folder : survey.folders) {
    const FolderSummary* old = before != nullptr ? before->Find(folder.url()) : nullptr;
    const std::string bytes = folder.Encode();
    if (old != nullptr && old->Encode() == bytes) continue;
    TRY(notes.Put(rows, FolderKey(survey, folder), bytes));
    has_changed = true;
  }
  for (const FolderSummary& old : before != nullptr ? before->folders : std::span<const FolderSummary>()) {
    if (survey.Find(old.url()) != nullptr) continue;
    TRY(notes.Erase(rows, FolderKey(survey, old)));
    has_changed = true;
  }
  return {};
}

}  // namespace

std::string Scope::name() const {
  return fmt::format("{}\n{}\n{}\n{}", crawler, database, target, table_format ? static_cast<int>(*table_format) : -1);
}

Result<std::vector<Scope>> ListScopes(catalog::Transaction& notes) {
  Json::Object all = TRY(Scopes(notes).All());
  std::ranges::sort(all, {}, [](const Json::Member& entry) { return entry.second["Id"].integer(); });
  std::vector<Scope> scopes;
  for (const auto& [name, stored] : all) {
    scopes.push_back({.crawler = stored["Crawler"].text(),
                      .database = stored["Database"].text(),
                      .target = stored["Target"].text(),
                      .table_format = stored["Format"] ? std::optional(static_cast<classify::TableFormat>(
                                                             stored["Format"].integer()))
                                                       : std::nullopt,
                      .fingerprint = static_cast<std::uint64_t>(stored["Fingerprint"].integer()),
                      .grouping = {.rules = stored["GlueRules"].boolean() ? Rules::kGlue : Rules::kAuto,
                                   .combine_compatible_schemas = stored["Combine"].boolean(),
                                   .table_level = static_cast<int>(stored["TableLevel"].integer())},
                      .table_prefix = stored["TablePrefix"].text(),
                      .revision = stored["Revision"].text()});
  }
  return scopes;
}

Result<std::optional<Survey>> Recall(catalog::Transaction& notes, const Scope& scope) {
  const Json stored = TRY(Scopes(notes).Find(scope.name()));
  if (stored["Fingerprint"] != scope.fingerprint) return std::nullopt;
  Survey survey{.root = stored["Root"].text(),
                .is_of_one_file = stored["OneFile"].boolean(),
                .revision = stored["Revision"].text()};
  bool is_sound = true;
  TRY(notes.Scan(RowsOf(stored), {}, catalog::Order::kAscending, [&](std::string_view key, std::string_view value) {
    return Result<bool>(is_sound = AbsorbRow(key, value, survey));
  }));
  return is_sound ? std::optional(std::move(survey)) : std::nullopt;
}

Result<> Remember(catalog::Transaction& notes, const Scope& scope, const Survey& survey, const Survey* recalled) {
  const Json before = TRY(Scopes(notes).Find(scope.name()));
  // Another crawl of the same scope may have finished since this one began.
  const bool continues =
      recalled != nullptr && recalled->root == survey.root && before["Revision"] == recalled->revision;
  if (before && !continues) TRY(catalog::Discard(notes, RowsOf(before)));
  const std::int64_t id = continues ? before["Id"].integer() : TRY(notes.NextId());
  Json stored = Json::Object{{"Id", id},
                             {"Crawler", scope.crawler},
                             {"Database", scope.database},
                             {"Target", scope.target},
                             {"Fingerprint", scope.fingerprint},
                             {"GlueRules", scope.grouping.rules == Rules::kGlue},
                             {"Combine", scope.grouping.combine_compatible_schemas},
                             {"TableLevel", scope.grouping.table_level},
                             {"TablePrefix", scope.table_prefix},
                             {"Root", survey.root},
                             {"OneFile", survey.is_of_one_file}};
  if (scope.table_format) stored.Set("Format", static_cast<int>(*scope.table_format));
  bool has_changed = !continues;
  TRY(WriteChanges(notes, RowsOf(stored), survey, continues ? recalled : nullptr, has_changed));
  stored.Set("Revision", has_changed ? RandomUuid() : before["Revision"]);
  return stored == before ? Result<>() : Scopes(notes).Put(scope.name(), stored);
}

Result<> Forget(catalog::Transaction& notes, std::string_view crawler, std::span<const Scope> kept) {
  for (const auto& [name, stored] : TRY(Scopes(notes).All())) {
    if (stored["Crawler"] != crawler || std::ranges::contains(kept, name, &Scope::name)) continue;
    TRY(catalog::Discard(notes, RowsOf(stored)));
    TRY(Scopes(notes).Put(name, {}));
  }
  return {};
}

std::string EncodeSurvey(const Survey& survey) {
  std::string bytes;
  AppendSized(bytes, survey.root);
  AppendVarint(bytes, survey.is_of_one_file ? 1 : 0);
  for (const auto& [key, verdict] : VerdictRows(&survey)) {
    AppendSized(bytes, key);
    AppendSized(bytes, Encode(*verdict));
  }
  for (const FolderSummary& folder : survey.folders) {
    AppendSized(bytes, FolderKey(survey, folder));
    AppendSized(bytes, folder.Encode());
  }
  return bytes;
}

Result<> AbsorbSurvey(std::string_view bytes, Survey& into) {
  ByteReader in(bytes);
  const std::string_view root = in.Sized();
  into.is_of_one_file = in.Varint() != 0;
  if (into.root.empty()) into.root = root;
  if (root != into.root || !root.ends_with('/') || !root.contains("://")) in.Fail();
  while (!in.empty()) {
    const std::string_view key = in.Sized();
    if (!AbsorbRow(key, in.Sized(), into)) in.Fail();
  }
  if (!in.ok()) return Fail(ErrorKind::kInvalidInput, "these folder summaries are damaged, or are of another target");
  return {};
}

}  // namespace limno::crawl
