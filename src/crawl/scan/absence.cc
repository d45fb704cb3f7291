#include "crawl/scan/absence.h"

#include <algorithm>

#include "base/location.h"

namespace limno::crawl {
namespace {

Absence AbsenceBehind(Status status) {
  using enum Status;
  if (status == kUnreadable || status == kDamaged || status == kSkipped || status == kElsewhere)
    return Absence::kUnknown;
  return status == kExcluded ? Absence::kExcluded : Absence::kGone;
}

bool IsBeingWritten(std::span<const FolderSummary> folders) {
  const auto has_unfinished = [](const FolderSummary& folder) {
    const auto status = [](const FileGroup& group) { return group.verdict->status; };
    return std::ranges::contains(folder.groups(), Status::kUnfinished, status);
  };
  return std::ranges::any_of(folders, has_unfinished) && std::ranges::none_of(folders, &FolderSummary::has_data);
}

}  // namespace

bool IsBare(const Survey& survey, const std::string& location) {
  if (!survey.Below(location).empty() || AbsenceAt(survey, location) != Absence::kGone) return false;
  bool is_file = false;
  if (const FolderSummary* parent = survey.Find(ParentFolder(location))) {
    parent->VisitFiles([&](const FileEntry& file) {
      is_file = file.object.name == BaseName(location);
      return !is_file;
    });
  }
  return !is_file;
}

Absence AbsenceAt(const Survey& survey, const std::string& location) {
  if (!location.starts_with(survey.root) || survey.is_of_one_file) return Absence::kUnknown;
  if (IsBeingWritten(survey.Below(location))) return Absence::kUnknown;
  Absence absence = Absence::kGone;
  for (const FolderSummary& folder : survey.Below(location)) {
    for (const FileGroup& group : folder.groups()) {
      // A link or another target down there does not stand for this location's own data.
      const Status status = group.verdict->status;
      if (status != Status::kSkipped && status != Status::kElsewhere)
        absence = std::max(absence, AbsenceBehind(status));
    }
  }
  // It may be a file, or lie in a folder that was not entered.
  for (std::string_view inner = location; inner.size() > survey.root.size(); inner = ParentFolder(inner)) {
    const FolderSummary* parent = survey.Find(ParentFolder(inner));
    const auto says_more = [&](const FileGroup& group) { return AbsenceBehind(group.verdict->status) > absence; };
    if (parent == nullptr || std::ranges::none_of(parent->groups(), says_more)) continue;
    parent->VisitFiles([&](const FileEntry& entry) {
      const bool is_it = entry.object.name.empty() || BaseName("/" + entry.object.name) == BaseName(inner);
      if (is_it) absence = std::max(absence, AbsenceBehind(entry.verdict->status));
      return !is_it;
    });
  }
  return absence;
}

}  // namespace limno::crawl
