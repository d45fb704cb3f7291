#include <algorithm>
#include <map>
#include <ranges>
#include <unordered_map>

#include "base/location.h"
#include "base/text.h"
#include "classify/table_formats/formats.h"
#include "classify/table_formats/json_schema.h"
#include "classify/table_formats/metadata_files.h"
#include "classify/table_formats/table_formats.h"

namespace limno::classify {
namespace {

using Files = std::vector<const objects::ObjectInfo*>;
using Versions = std::map<std::uint64_t, Files>;

// "v3" or "00003-<uuid>"; empty for other files.
std::string_view Stem(std::string_view name) {
  if (name.starts_with('.')) return {};
  for (const std::string_view suffix : {".gz.metadata.json", ".metadata.json.gz", ".metadata.json"}) {
    if (name.ends_with(suffix)) return name.substr(0, name.size() - suffix.size());
  }
  return {};
}

// Other tools also write *.metadata.json files, with names such as report or 2024-05-01.
std::optional<std::uint64_t> VersionOf(std::string_view name) {
  constexpr std::size_t kLeastDigits = 5;
  constexpr std::size_t kUuidSize = 36;
  const std::string_view stem = Stem(name);
  if (stem.starts_with('v')) return ParseNumber<std::uint64_t>(stem.substr(1));
  const std::size_t dash = stem.find('-');
  if (stem.size() == kUuidSize && dash == 8 && std::ranges::count(stem, '-') == 4) return 0;  // Only a UUID.
  if (dash == std::string_view::npos || dash < kLeastDigits) return std::nullopt;
  return ParseNumber<std::uint64_t>(stem.substr(0, dash));
}

// The file that version-hint.text names, unless a commit came after it: writers update the hint last.
Result<const objects::ObjectInfo*> HintedFile(objects::ObjectStore& store, const std::string& folder,
                                              const objects::Listing& listing, const Versions& versions) {
  const objects::ObjectInfo* hint_file = FindFile(listing, "version-hint.text");
  if (hint_file == nullptr) return nullptr;
  const std::string hint(Trim(TRY(ReadMetadataFile(store, folder, *hint_file))));
  const std::string numbered = "v" + hint;
  for (const auto& [version, files] : versions) {
    if (versions.contains(version + 1)) continue;
    for (const objects::ObjectInfo* file : files) {
      if (file->name == hint || Stem(file->name) == hint || Stem(file->name) == numbered) return file;
    }
  }
  return nullptr;
}

// The files that may end a line of versions, highest first. There are several where a commit failed, or where a
// table was dropped and made again in the same place.
Result<Files> LastOfEachLine(const Versions& versions) {
  constexpr std::size_t kMaxCandidates = 100;
  Files candidates;
  for (const auto& [version, files] : std::views::reverse(versions)) {
    const auto next = versions.find(version + 1);
    if (next != versions.end() && next->second.size() >= files.size()) continue;
    if (candidates.size() + files.size() > kMaxCandidates) break;
    candidates.insert(candidates.end(), files.begin(), files.end());
  }
  if (!candidates.empty()) return candidates;
  return Fail(ErrorKind::kLimitExceeded, "over {} Iceberg metadata files share the highest version", kMaxCandidates)
      .Fix("register the table with the metadata file that its own catalog names");
}

struct Current {
  std::string url;
  Json metadata;
  bool is_contested = false;  // Another file has the same or a higher version.
};

Result<Current> FindCurrent(objects::ObjectStore& store, const TableRoot& root) {
  const std::string folder = Subfolder(root.folder, kIcebergFolder);
  Versions versions;
  for (const objects::ObjectInfo& file : root.metadata.files) {
    if (const auto version = VersionOf(file.name)) versions[*version].push_back(&file);
  }
  const objects::ObjectInfo* hinted = TRY(HintedFile(store, folder, root.metadata, versions));
  const Files candidates = hinted != nullptr ? Files{hinted} : TRY(LastOfEachLine(versions));
  const Files& highest = versions.rbegin()->second;
  std::optional<Current> current;
  for (const objects::ObjectInfo* file : candidates) {
    const std::string url = folder + file->name;
    const bool is_plain_choice = file == hinted || (highest.size() == 1 && highest.front() == file);
    Result<Json> metadata = About(url, ParseMetadata(TRY(ReadMetadataFile(store, folder, *file))));
    if (!metadata && (is_plain_choice || (!current && file == candidates.back()))) TRY(metadata);
    if (!metadata) continue;  // What a failed commit left.
    if (!current || (*metadata)["last-updated-ms"].integer() > current->metadata["last-updated-ms"].integer()) {
      current = {.url = url, .metadata = *std::move(metadata), .is_contested = !is_plain_choice};
    }
  }
  return *std::move(current);
}

const Json& WithId(const Json& list, std::string_view id_name, const Json& id, const Json& otherwise) {
  const auto found = std::ranges::find_if(list.items(), [&](const Json& item) { return id && item[id_name] == id; });
  return found == list.items().end() ? otherwise : *found;
}

// Format version 1 may have only the singular members.
const Json& CurrentSchema(const Json& metadata) {
  return WithId(metadata["schemas"], "schema-id", metadata["current-schema-id"], metadata["schema"]);
}

void NameFields(const Json& type, const std::string& prefix, std::unordered_map<std::int64_t, std::string>& names) {
  constexpr std::size_t kMaxNameBytes = 255;
  for (const Json& field : type["fields"].items()) {
    const std::string name(Truncate(prefix + field["name"].text(), kMaxNameBytes));
    names.emplace(field["id"].integer(), name);
    NameFields(field["type"], name + '.', names);
  }
}

// "region,day(placed),bucket[16](id)"
std::string Partitioning(const Json& metadata) {
  const Json& spec =
      WithId(metadata["partition-specs"], "spec-id", metadata["default-spec-id"], metadata["partition-spec"]);
  std::unordered_map<std::int64_t, std::string> names;
  NameFields(CurrentSchema(metadata), "", names);
  std::vector<std::string> parts;
  for (const Json& field : (spec.is_object() ? spec["fields"] : spec).items()) {
    const std::string& transform = field["transform"].text();
    const auto source = names.find(field["source-id"].integer());
    const std::string& name = source == names.end() ? field["name"].text() : source->second;
    if (transform != "void") parts.push_back(transform == "identity" ? name : fmt::format("{}({})", transform, name));
  }
  return Join(parts, ",");
}

}  // namespace

bool IsIcebergMetadataFile(std::string_view name) { return VersionOf(name).has_value(); }

Result<Classification> DescribeIcebergMetadata(const Json& metadata, const std::string& metadata_url) {
  constexpr int kNewestVersion = 3;
  const std::int64_t version = metadata["format-version"].integer();
  if (version < 1) return BadMetadata("it has no format-version").About(metadata_url);
  if (version > kNewestVersion) {
    return Fail(ErrorKind::kUnsupported, "Iceberg format version {} is newer than {}", version, kNewestVersion)
        .About(metadata_url)
        .Fix("register the table with the engine that writes it");
  }
  const Json& schema = CurrentSchema(metadata);
  Schema columns = TRY(About(metadata_url, ConvertJsonSchema(schema)));
  Classification result = {
      .format = "iceberg",
      .self_describing = true,
      .columns = std::move(columns),
      .storage = {.table_parameters = {{"table_type", "ICEBERG"}, {"metadata_location", metadata_url}}}};
  for (const Json& field : schema["fields"].items()) {
    result.column_parameters.push_back({{"iceberg.field.id", std::to_string(field["id"].integer())},
                                        {"iceberg.field.optional", field["required"].boolean() ? "false" : "true"},
                                        {"iceberg.field.current", "true"}});
  }
  return result;
}

Result<std::vector<RootTable>> ReadIceberg(objects::ObjectStore& store, const TableRoot& root) {
  const Current current = TRY(FindCurrent(store, root));
  Classification table = TRY(DescribeIcebergMetadata(current.metadata, current.url));
  if (std::string partitioning = Partitioning(current.metadata); !partitioning.empty()) {
    table.storage.table_parameters.emplace("limno.partitioning", std::move(partitioning));
  }
  if (current.is_contested) {
    table.notes.push_back({"iceberg_ambiguous_version", Severity::kWarning,
                           "the metadata files' numbers do not tell which is current; the last written was taken",
                           "if that one is left from a failed commit, queries return rows that were never committed",
                           "compare metadata_location with the catalog that the table's writer uses"});
  }
  const std::string& location = current.metadata["location"].text();
  if (CanonicalUrl(location).transform(AsFolder) != root.folder) {
    table.notes.push_back({"iceberg_moved", Severity::kWarning,
                           fmt::format("the table's metadata places it at {}", Printable(Truncate(location, 1024))),
                           "engines look for its manifests and data there, and fail if they are gone",
                           "crawl that location, or rewrite the paths with Iceberg's rewrite_table_path"});
  }
  return std::vector<RootTable>{{.classification = std::move(table)}};
}

}  // namespace limno::classify
