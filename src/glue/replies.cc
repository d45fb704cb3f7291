#include "glue/replies.h"

#include "base/bytes.h"
#include "base/digest.h"

namespace limno::glue {
namespace {

constexpr std::size_t kChecksumBytes = 4;

std::string Checksum(std::string_view position) { return SortableBytes(Hash(position)).substr(0, kChecksumBytes); }

}  // namespace

std::string PageToken(std::string_view position) { return Base64(Checksum(position).append(position)); }

Result<std::optional<std::string>> PagePosition(std::string_view token) {
  if (token.empty()) return std::nullopt;
  const std::string bytes = FromBase64(token).value_or("");
  if (bytes.size() >= kChecksumBytes && bytes.starts_with(Checksum(bytes.substr(kChecksumBytes)))) {
    return bytes.substr(kChecksumBytes);
  }
  return Fail(ErrorKind::kInvalidInput, "Invalid NextToken");
}

Result<catalog::PageRequest> PageRequestOf(const Json& request, std::int64_t default_size) {
  std::optional<std::string> position = TRY(PagePosition(request["NextToken"].text()));
  return catalog::PageRequest{.size = request["MaxResults"].integer(default_size), .position = std::move(position)};
}

bool ListsOwn(const Json& request) {
  const std::string& share = request["ResourceShareType"].text();
  return share != "FOREIGN" && share != "FEDERATED";
}

}  // namespace limno::glue
