#include "crawl/scan/not_data.h"

#include <algorithm>

#include "base/text.h"

namespace limno {
namespace {

bool IsHidden(std::string_view name) { return name.starts_with('_') || name.starts_with('.'); }

bool IsAnyOf(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::contains(choices, text);
}

std::string_view SideFileReason(std::string_view original) {
  const std::string name = ToLower(original);
  const std::string_view extension = std::string_view(name).substr(name.rfind('.') + 1);
  if (name.starts_with("readme") || IsAnyOf(name, {"license", "license.txt", "license.md", "notice", "notice.txt"})) {
    return "it is documentation";
  }
  if (IsAnyOf(extension, {"crc", "md5", "sha1", "sha256", "sha512", "checksum", "md5sums", "sha1sums", "sha256sums"})) {
    return "it is a checksum";
  }
  if ((extension == "json" && name.contains("manifest")) || extension == "manifest" ||
      name.ends_with(".csv.metadata")) {
    return "it is a manifest of other files";
  }
  if (name.contains("test-object") || name.ends_with("logtestfile"))
    return "it is a probe that AWS writes to test its access";
  const bool is_a_desktops = IsAnyOf(name, {"thumbs.db", "desktop.ini"}) || name.starts_with("~$");
  return is_a_desktops ? "it is a file manager's or an editor's own file" : "";
}

}  // namespace

std::optional<NotData> JudgeFile(const ObjectInfo& file) {
  if (IsHidden(file.name)) return NotData{Status::kHidden, "its name starts with _ or ."};
  if (file.name.ends_with("$folder$")) return NotData{Status::kHidden, "it is a folder marker"};
  if (file.size == 0) return NotData{Status::kHidden, "it is empty"};
  const std::string_view reason = SideFileReason(file.name);
  return reason.empty() ? std::nullopt : std::optional(NotData{Status::kSideFile, reason});
}

std::optional<NotData> JudgeFolder(std::string_view name) {
  if (IsHidden(name) && (name.starts_with('.') || !name.contains('='))) {
    return NotData{Status::kHidden, "its name starts with _ or ."};
  }
  if (!IsValidUtf8(name) || std::ranges::any_of(name, [](unsigned char c) { return c < 0x20 && c != '\t'; })) {
    return NotData{Status::kSkipped, "its name is not UTF-8 text, so no table's location can hold it"};
  }
  return std::nullopt;
}

}  // namespace limno
