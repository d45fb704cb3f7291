#include "crawl/describe/unit_tables.h"

#include <algorithm>
#include <unordered_set>

#include "base/text.h"
#include "crawl/describe/notes.h"
#include "crawl/describe/partition_keys.h"
#include "crawl/describe/table_columns.h"
#include "crawl/describe/type_conflicts.h"
#include "crawl/group/common_stem.h"
#include "crawl/group/kinds.h"

namespace limno::crawl {
namespace {

// A partition is offered to the largest tables only, so that a schema in every folder costs linear time.
constexpr std::size_t kMaxTablesTried = 32;

// A future partition, with the keys of its own path.
struct Piece {
  InferredPartition partition;
  const std::vector<std::string>* keys = nullptr;
};

struct Draft {
  ColumnUnion columns;
  std::vector<std::string> keys;
  std::vector<Piece*> pieces;
  std::string why_apart;
};

std::string NameOfFiles(std::span<const Piece> pieces) {
  std::vector<std::string_view> files;
  for (const Piece& piece : pieces)
    files.push_back(std::string_view(piece.partition.location).substr(piece.partition.folder->url().size()));
  return CommonStem(files);
}

class UnitTables {
 public:
  UnitTables(const Unit& unit, const GroupingOptions& options, ColumnSets& sets, Layouts& layouts)
      : unit_(unit),
        options_(options),
        sets_(sets),
        layouts_(layouts),
        keyed_(AssignKeys(unit, options.rules, sets, findings_)) {}

  std::vector<InferredTable> Make() && {
    if (unit_.only_file) {
      MakeTableOfOneFile();
    } else if (options_.rules == Rules::kGlue) {
      MakeTablesAtFolders(nullptr);
    } else {
      std::vector<const Node*> folders;
      for (const KeyedFolder& folder : keyed_.folders) folders.push_back(folder.node);
      const Kinds kinds(folders, sets_, options_.combine_compatible_schemas);
      HoldsSeveralDatasets(kinds) ? MakeTablesAtFiles(kinds) : MakeTablesAtFolders(&kinds);
    }
    // What was found on the way belongs to the unit's first table.
    tables_.front().findings.Add(findings_);
    return std::move(tables_);
  }

 private:
  // Unrelated schemas that share most folders are several datasets; a small share of them is stray files.
  [[nodiscard]] bool HoldsSeveralDatasets(const Kinds& kinds) const {
    if (kinds.all().size() < 2 || unit_.pin != nullptr) return false;
    std::uint64_t files = 0;
    for (const Kinds::Kind& kind : kinds.all()) files += kind.files;
    const auto mixed = std::ranges::count_if(keyed_.folders, [&](const KeyedFolder& folder) {
      const std::vector<Part>& parts = folder.node->parts;
      return std::ranges::any_of(parts, [&](const Part& part) { return kinds.Of(part) != kinds.Of(parts.front()); });
    });
    return !IsMost(kinds.all().front().files, files) && 2 * mixed > std::ssize(keyed_.folders);
  }

  void MakeTablesAtFolders(const Kinds* kinds) {
    const bool has_choice = kinds != nullptr && unit_.pin != nullptr;
    const std::size_t favoured = has_choice ? kinds->FavouredBy(sets_.Of(unit_.pin->columns)) : 0;
    const auto rank = [&](const Part& part) {
      return kinds == nullptr || kinds->Of(part) == favoured ? 0 : kinds->Of(part) + 1;
    };
    std::vector<Piece> pieces;
    for (KeyedFolder& folder : keyed_.folders) {
      const FolderSummary& summary = *folder.node->summary;
      InferredPartition partition{.values = std::move(folder.values), .location = summary.url(), .folder = &summary};
      const std::size_t best = rank(*std::ranges::min_element(folder.node->parts, {}, rank));
      for (const Part& part : folder.node->parts) {
        if (rank(part) != best) {
          findings_.Add(notes::StrayFiles(), part);
          continue;
        }
        partition.parts.push_back(part);
        partition.totals += part.group->totals;
      }
      CountUnsampled(partition);
      partition.layout = &layouts_.Of(partition.parts, findings_);
      pieces.push_back({std::move(partition), &keyed_.key_lists[folder.key_list]});
    }
    Assemble(pieces, std::string(unit_.named_after->name), std::string(unit_.root->url));
  }

  // Files beyond the sample are taken to hold as many records a byte as those in it.
  static void CountUnsampled(InferredPartition& partition) {
    for (const auto& [verdict, totals] : partition.folder->groups()) {
      if (verdict->status != Status::kNotSampled) continue;
      const double ratio = static_cast<double>(totals.bytes) / static_cast<double>(partition.totals.bytes);
      const auto scaled = [&](std::uint64_t count) {
        return static_cast<std::uint64_t>(static_cast<double>(count) * ratio);
      };
      partition.totals +=
          {totals.files, totals.bytes, scaled(partition.totals.records), scaled(partition.totals.record_bytes)};
    }
  }

  Piece PieceOfFile(const KeyedFolder& folder, Part part, const FileEntry& file) {
    const FolderSummary& summary = *folder.node->summary;
    return {{.values = folder.values,
             .location = summary.url() + file.object.name,
             .layout = &layouts_.Of({&part, 1}, findings_),
             .totals = Totals::Of(file),
             .folder = &summary,
             .parts = {part}},
            &keyed_.key_lists[folder.key_list]};
  }

  void MakeTableOfOneFile() {
    Piece piece = PieceOfFile(keyed_.folders.front(), *unit_.only_file->first, unit_.only_file->second);
    const std::string& name = unit_.only_file->second.object.name;
    AssembleAtFiles({&piece, 1}, options_.rules == Rules::kGlue ? name : NameOfFiles({&piece, 1}),
                    notes::TableAtFile());
  }

  void MakeTablesAtFiles(const Kinds& kinds) {
    std::vector<std::vector<Piece>> by_kind(kinds.all().size());
    std::vector<bool> shares_folders(by_kind.size());
    for (const KeyedFolder& folder : keyed_.folders) {
      VisitDataFiles(*folder.node, [&](const Part& part, const FileEntry& file) {
        std::vector<Piece>& pieces = by_kind[kinds.Of(part)];
        if (!pieces.empty() && pieces.back().partition.folder == folder.node->summary)
          shares_folders[kinds.Of(part)] = true;
        pieces.push_back(PieceOfFile(folder, part, file));
      });
    }
    // A partition has one location, so several files of one folder need a key that tells them apart.
    std::vector<std::vector<std::string>> keys_with_file = keyed_.key_lists;
    for (auto& keys : keys_with_file) keys.emplace_back("limno_file");
    for (std::size_t kind = 0; kind < by_kind.size(); ++kind) {
      for (Piece& piece : by_kind[kind]) {
        if (!shares_folders[kind]) break;
        piece.partition.values.push_back(piece.partition.location.substr(piece.partition.folder->url().size()));
        piece.keys = &keys_with_file[static_cast<std::size_t>(piece.keys - keyed_.key_lists.data())];
      }
      AssembleAtFiles(by_kind[kind], NameOfFiles(by_kind[kind]), notes::UnrelatedFiles());
    }
  }

  void AssembleAtFiles(std::span<Piece> pieces, const std::string& name, const Note& note) {
    const std::size_t first = tables_.size();
    Assemble(pieces, name,
             pieces.front().keys->empty() ? pieces.front().partition.location : std::string(unit_.root->url));
    for (InferredTable& table : std::span(tables_).subspan(first)) {
      table.is_at_files = true;
      table.is_named_after_files = true;
      if (table.keys.empty()) table.former_locations.emplace_back(unit_.root->url);
      if (!table.keys.empty()) table.source_name += name;
      table.reasons.push_back(note.cause);
      for (const InferredPartition& partition : table.partitions) table.findings.Add(note, partition.location);
    }
  }

  // Deals the pieces out to as few tables as engines can read, the most common layout first.
  void Assemble(std::span<Piece> pieces, const std::string& name, const std::string& location) {
    struct Shape {
      std::vector<Piece*> pieces;
      std::uint64_t files = 0;
    };
    std::vector<Shape> shapes;
    std::map<std::pair<const void*, const void*>, std::size_t> shape_of;
    for (Piece& piece : pieces) {
      const auto [index, is_new] = shape_of.try_emplace({piece.partition.layout, piece.keys}, shapes.size());
      Shape& shape = is_new ? shapes.emplace_back() : shapes[index->second];
      shape.pieces.push_back(&piece);
      shape.files += piece.partition.totals.files;
    }
    std::ranges::stable_sort(shapes, std::greater(), &Shape::files);
    std::vector<Draft> drafts;
    for (const Shape& shape : shapes) {
      Draft& draft = DraftFor(drafts, shape.pieces);
      draft.columns.Add(*shape.pieces.front()->partition.layout);
      MergeKeys(draft.keys, *shape.pieces.front()->keys);
      draft.pieces.append_range(shape.pieces);
    }
    for (Draft& draft : drafts) {
      InferredTable& table = tables_.emplace_back(InferredTable{.name = name,
                                                                .location = location,
                                                                .named_after = unit_.named_after->url,
                                                                .reasons = unit_.reasons,
                                                                .shared_folders = unit_.shared_folders,
                                                                .placed_keys = keyed_.placed_keys});
      table.source_name = SourceNameOf(unit_);
      if (&draft != drafts.data()) table.name_suffix = fmt::format("_{}", &draft - drafts.data() + 1);
      Finish(table, draft);
    }
  }

  // Glue's rules make no second table, and the names below a table that a person declared are its partitions.
  [[nodiscard]] bool MaySplit() const {
    const auto is_name = [&](const Node* folder) { return folder->parent == unit_.root && !folder->is_value; };
    const bool is_declared = unit_.pin != nullptr && !unit_.pin->is_crawled && unit_.pin->is_partitioned;
    return options_.rules != Rules::kGlue && !(is_declared && std::ranges::all_of(unit_.folders, is_name));
  }

  Draft& DraftFor(std::vector<Draft>& drafts, std::span<Piece* const> pieces) {
    const Piece& piece = *pieces.front();
    std::string why_apart;
    for (Draft& draft : std::span(drafts).first(std::min(drafts.size(), kMaxTablesTried))) {
      const bool shares_a_key = std::ranges::find_first_of(draft.keys, *piece.keys) != draft.keys.end();
      const auto misfit = shares_a_key || draft.keys == *piece.keys ? draft.columns.Misfit(*piece.partition.layout)
                                                                    : "their partition keys are wholly different";
      if (misfit && !MaySplit()) {
        for (const Piece* one : pieces) findings_.Add(notes::UnreadablePartition(*misfit), one->partition.parts);
      }
      if (!misfit || !MaySplit()) return draft;
      if (why_apart.empty()) why_apart = *misfit;
    }
    return drafts.emplace_back(Draft{.why_apart = std::move(why_apart)});
  }

  static void Finish(InferredTable& table, Draft& draft) {
    // A typed layout, if there is one, describes the table: under OpenCSV all its columns would be text.
    const auto typed =
        std::ranges::find_if(draft.pieces, [](const Piece* piece) { return !UsesOpenCsv(*piece->partition.layout); });
    table.layout = (typed != draft.pieces.end() ? *typed : draft.pieces.front())->partition.layout;
    for (const std::string& key : draft.keys) table.keys.push_back({.name = key, .type = schema::TypeKind::kString});
    std::ranges::sort(draft.pieces);  // Back into the order of their locations.
    std::unordered_set<std::string> taken_values;
    table.partitions.reserve(draft.pieces.size());
    for (Piece* piece : draft.pieces) {
      InferredPartition& partition = piece->partition;
      if (*piece->keys != draft.keys) partition.values = ValuesFor(draft.keys, *piece->keys, partition.values);
      if (!taken_values.insert(Join(partition.values, {"\0", 1})).second) {
        table.findings.Add(notes::DuplicatePartition(), partition.parts);
        continue;
      }
      if (!draft.why_apart.empty()) table.findings.Add(notes::SecondTable(draft.why_apart), partition.parts);
      ReportFileNotes(table.findings, partition);
      table.totals += partition.totals;
      table.partitions.push_back(std::move(partition));
    }
    if (!draft.why_apart.empty()) table.reasons.push_back(notes::SecondTable(draft.why_apart).cause);
    DeclareColumns(table, draft.columns);
    ReportTypeConflicts(table);
  }

  static void ReportFileNotes(FindingList& findings, const InferredPartition& partition) {
    for (const Part& part : partition.parts) {
      for (std::size_t i = 0; i < part.file->notes.size(); ++i) {
        if (partition.location.ends_with('/')) {
          findings.Add(part.file->notes[i], part, i);
        } else {
          findings.Add(part.file->notes[i], partition.location);
        }
      }
    }
  }

  const Unit& unit_;
  const GroupingOptions& options_;
  ColumnSets& sets_;
  Layouts& layouts_;
  FindingList findings_;
  KeyedFolders keyed_;
  std::vector<InferredTable> tables_;
};

}  // namespace

std::string SourceNameOf(const Unit& unit) {
  std::string name;
  for (const Node* node = unit.named_after; node != unit.root; node = node->parent) {
    if (!node->is_value) name.insert(0, std::string(node->name) + '/');
  }
  return name;
}

std::vector<InferredTable> TablesOfUnit(const Unit& unit, const GroupingOptions& options, ColumnSets& sets,
                                        Layouts& layouts) {
  return UnitTables(unit, options, sets, layouts).Make();
}

}  // namespace limno::crawl
