#include "crawl/insight/lake_map.h"

#include <algorithm>
#include <map>
#include <set>

#include "crawl/describe/notes.h"
#include "crawl/scan/glob.h"

namespace limno::crawl {
namespace {

struct Entry {
  std::uint64_t files = 0;
  std::uint64_t bytes = 0;
  std::uint64_t ignored = 0;
  std::uint64_t odd = 0;
  std::map<std::size_t, std::uint64_t> bytes_by_table;
  std::string_view role = "folder";
  std::string reason;
};

bool NeedsAttention(const Note& note) { return note.severity != Severity::kInfo; }

// The files and folders that findings name one by one.
class NamedFiles {
 public:
  NamedFiles(const Lake& lake, std::string_view folder) {
    for (const auto& [finding, files] : lake.findings()) {
      for (const FileSet& set : files) {
        if (NeedsAttention(finding.note) && set.verdict == 0 && set.url.starts_with(folder)) urls_.insert(set.url);
      }
    }
  }

  [[nodiscard]] std::uint64_t CountAt(const std::string& url) const {
    if (!url.ends_with('/')) return urls_.count(url);
    std::uint64_t count = 0;
    for (auto named = urls_.lower_bound(url); named != urls_.end() && named->starts_with(url); ++named) ++count;
    return count;
  }

 private:
  std::set<std::string_view> urls_;
};

void Count(const Lake& lake, const FolderSummary& folder, const Verdict& verdict, const Totals& totals,
           std::string_view file, Entry& entry) {
  entry.files += totals.files;
  entry.bytes += totals.bytes;
  if (const Lake::Place* place = lake.PlaceOf(folder, &verdict, file)) {
    entry.bytes_by_table[place->table] += totals.bytes;
    // The file itself may be sound, as with an outlying type.
    if (std::ranges::any_of(lake.FindingsOf(folder, verdict), NeedsAttention, &Finding::note))
      entry.odd += totals.files;
    return;
  }
  const bool is_read = totals.bytes > 0 && lake.PlaceOf(folder, nullptr) != nullptr;
  const auto note = notes::NotData(verdict, is_read);
  (verdict.status == Status::kData || (note && NeedsAttention(*note)) ? entry.odd : entry.ignored) += totals.files;
}

void CountFolder(const Lake& lake, const FolderSummary& folder, Entry& entry) {
  // The files of an Iceberg, Delta or Hudi table are not listed, so its root has a table but no bytes.
  if (const Lake::Place* root = folder.root_tables().empty() ? nullptr : lake.PlaceOf(folder, nullptr))
    entry.bytes_by_table.try_emplace(root->table);
  for (const FileGroup& group : folder.groups()) Count(lake, folder, *group.verdict, group.totals, "", entry);
}

Json ToJson(const Lake& lake, const NamedFiles& named, const std::string& folder, const std::string& name,
            const Entry& entry) {
  constexpr std::size_t kMaxTables = 8;
  const std::string url = folder + name;
  const bool is_folder = url.ends_with('/');
  std::vector<std::pair<std::size_t, std::uint64_t>> shares(entry.bytes_by_table.begin(), entry.bytes_by_table.end());
  std::ranges::stable_sort(shares, std::greater(), [](const auto& share) { return share.second; });
  std::string_view role = entry.role;
  Json::Array tables;
  for (const auto& [table, bytes] : shares) {
    const std::string& location = lake.description().tables[table].location;
    if (location == url) role = "table";
    if (role == "folder" && url.starts_with(location)) role = "partition";
    if (tables.size() < kMaxTables) tables.emplace_back(Json::Object{{"name", lake.NameOf(table)}, {"bytes", bytes}});
  }
  const std::string path = url.substr(lake.survey().root.size());
  return Json::Object{{"name", name},
                      {"url", url},
                      {"role", role},
                      {"reason", entry.reason},
                      {"files", entry.files},
                      {"bytes", entry.bytes},
                      {"ignored", entry.ignored},
                      {"odd", std::max(entry.odd, named.CountAt(url))},
                      {"table_count", shares.size()},
                      {"tables", std::move(tables)},
                      {"exclusion", EscapeGlob(path) + (is_folder ? "**" : "")}};
}

}  // namespace

Json MapFolder(const Lake& lake, const std::string& folder, const MapPage& page) {
  // Folders come first, so a position is the name with "0" before a folder's and "1" before a file's.
  std::map<std::string, Entry> entries;
  const auto entry_for = [&](std::string_view name) -> Entry* {
    if (!page.only.empty() && name != page.only) return nullptr;
    const std::string position = (name.ends_with('/') ? "0" : "1") + std::string(name);
    if (position <= page.after || (entries.size() > page.limit && position > entries.rbegin()->first)) return nullptr;
    return &entries[position];
  };
  Entry whole;
  for (const FolderSummary& below : lake.survey().Below(folder)) {
    CountFolder(lake, below, whole);
    const std::string_view rest = std::string_view(below.url()).substr(folder.size());
    if (Entry* entry = rest.empty() ? nullptr : entry_for(rest.substr(0, rest.find('/') + 1)))
      CountFolder(lake, below, *entry);
  }
  if (const FolderSummary* own = lake.survey().Find(folder)) {
    own->VisitFiles([&](const FileEntry& file) {
      if (Entry* entry = file.object.name.empty() ? nullptr : entry_for(file.object.name)) {
        Count(lake, *own, *file.verdict, Totals::Of(file), file.object.name, *entry);
        entry->role = file.object.name.ends_with('/') ? "not entered" : "file";
        entry->reason =
            file.verdict->status == Status::kData ? file.verdict->classification.format : file.verdict->reason;
      }
      return true;
    });
  }
  const NamedFiles named(lake, folder);
  Json map = ToJson(lake, named, folder, "", whole);
  map.Set("entries", Json::Array{});
  std::string_view last;
  for (const auto& [position, entry] : entries) {
    if (map["entries"].items().size() == page.limit) {
      map.Set("next", last);
      break;
    }
    map.At("entries").Append(ToJson(lake, named, folder, position.substr(1), entry));
    last = position;
  }
  return map;
}

}  // namespace limno::crawl
