#include "crawl/group/documents.h"

#include <map>

#include "classify/wrappers.h"

namespace limno::crawl {
namespace {

using classify::Wrapping;

// The files whose records start with the same member, and have a list under the same name.
struct Kin {
  [[nodiscard]] bool Unwraps(Wrapping own) const {
    if (own == Wrapping::kSure) return true;
    return !has_lines && (has_sure || votes > 0);
  }

  std::int64_t votes = 0;  // The files for unwrapping, less those against.
  bool has_sure = false;
  bool has_lines = false;  // A file holds several such objects, so they are the records.
  const classify::Classification* with_records = nullptr;
};

using KinKey = std::pair<std::string_view, std::string>;
using Kins = std::map<KinKey, Kin>;

struct Document {
  Wrapping wrapping;
  Kin* kin;
  const classify::Classification* unwrapped = nullptr;
};

void VoteAsDocument(const Part& part, const Document& document) {
  Kin& kin = *document.kin;
  const auto files = static_cast<std::int64_t>(part.files());
  if (document.wrapping == Wrapping::kLikely) kin.votes += files;
  if (document.wrapping == Wrapping::kUnlikely) kin.votes -= files;
  if (document.wrapping == Wrapping::kSure) kin.has_sure = true;
  if (kin.with_records == nullptr && classify::WrapsRecords(*part.file)) kin.with_records = part.file;
}

void VoteAsRecords(const Part& part, Kins& kins) {
  const schema::Schema& columns = part.file->columns;
  for (const schema::Field& column : columns) {
    const auto kin = column.type.is_nested() ? kins.find({columns.front().name, column.name}) : kins.end();
    if (kin == kins.end()) continue;
    kin->second.votes -= static_cast<std::int64_t>(part.files());
    kin->second.has_lines |= part.group->totals.records > part.files();
  }
}

classify::Classification UnwrappedAmong(const classify::Classification& file, const Kin& kin) {
  classify::Classification unwrapped = classify::Unwrapped(file);
  // An empty list shows no columns, and would make its file look like another dataset.
  if (!classify::WrapsRecords(file) && kin.with_records != nullptr) {
    unwrapped.columns = classify::Unwrapped(*kin.with_records).columns;
  }
  return unwrapped;
}

}  // namespace

void SettleDocuments(std::deque<Node>& nodes, std::deque<classify::Classification>& settled) {
  Kins kins;
  std::map<const classify::Classification*, Document> documents;
  std::vector<Part*> wrapping_parts;
  std::vector<const Part*> other_parts;
  for (Node& node : nodes) {
    for (Part& part : node.parts) {
      if (part.file->format != "json") continue;
      const auto wrapper = documents.contains(part.file) ? std::nullopt : classify::WrapperOf(*part.file);
      if (wrapper) {
        Kin& kin = kins[{part.file->columns.front().name, wrapper->path.front()}];
        documents.emplace(part.file, Document{wrapper->wrapping, &kin});
      }
      if (documents.contains(part.file)) {
        wrapping_parts.push_back(&part);
      } else {
        other_parts.push_back(&part);
      }
    }
  }
  if (documents.empty()) return;
  for (const Part* part : wrapping_parts) VoteAsDocument(*part, documents.at(part->file));
  for (const Part* part : other_parts) VoteAsRecords(*part, kins);

  for (Part* part : wrapping_parts) {
    Document& document = documents.at(part->file);
    if (!document.kin->Unwraps(document.wrapping)) continue;
    if (document.unwrapped == nullptr) {
      document.unwrapped = &settled.emplace_back(UnwrappedAmong(*part->file, *document.kin));
    }
    // With no records and no other members, a table would have no columns.
    if (!document.unwrapped->columns.empty()) part->file = document.unwrapped;
  }
}

}  // namespace limno::crawl
