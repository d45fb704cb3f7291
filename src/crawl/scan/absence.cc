#include "crawl/scan/absence.h"

#include <algorithm>

#include "objects/location.h"

namespace limno {
namespace {

// Whether data may lie behind an entry. Hidden and excluded ones were left out on purpose, and count as nothing.
bool IsUnseen(Status status) {
  return status == Status::kUnreadable || status == Status::kDamaged || status == Status::kSkipped ||
         status == Status::kElsewhere;
}

}  // namespace

bool IsKnownToBeGone(const Survey& survey, const std::string& location) {
  const auto went_unread = [](const FolderSummary& folder) {
    return std::ranges::any_of(folder.groups(), [](const FileGroup& group) {
      return group.verdict->status == Status::kUnreadable || group.verdict->status == Status::kDamaged;
    });
  };
  if (!location.starts_with(survey.root) || survey.is_of_one_file ||
      std::ranges::any_of(survey.Below(location), went_unread))
    return false;
  // It may be a file, or lie in a folder that was not entered.
  for (std::string_view inner = location; inner.size() > survey.root.size(); inner = ParentFolder(inner)) {
    const FolderSummary* parent = survey.Find(ParentFolder(inner));
    const auto hides_something = [](const FileGroup& group) { return IsUnseen(group.verdict->status); };
    if (parent == nullptr || std::ranges::none_of(parent->groups(), hides_something)) continue;
    bool is_unseen = false;
    parent->VisitFiles([&](const FileEntry& entry) {
      const bool is_it = entry.object.name.empty() || BaseName("/" + entry.object.name) == BaseName(inner);
      is_unseen = is_it && IsUnseen(entry.verdict->status);
      return !is_unseen;
    });
    if (is_unseen) return false;
  }
  return true;
}

}  // namespace limno
