#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/json.h"

// A dump is JSON Lines: a header, records of the form {"Type", "Entity", ...}, and an end marker that counts them.
// docs/backup.md describes the types.
namespace limno::dump {

using ByteSink = std::function<Result<>(std::string_view bytes)>;
// Gives the next bytes, which stay valid until it is called again, or none at the end.
using ByteSource = std::function<Result<std::string_view>()>;

class DumpWriter {
 public:
  explicit DumpWriter(ByteSink sink);

  // `record` holds the members beside these two.
  Result<> Add(std::string_view type, Json entity, const Json& record = {});
  Result<> Finish();

 private:
  ByteSink sink_;
  std::string pending_;
  std::int64_t records_ = 0;
};

// Gives the records between header and end marker, and fails if the dump is not whole. Errors name their line.
class DumpReader {
 public:
  explicit DumpReader(ByteSource source) : source_(std::move(source)) {}

  // Nothing at the end.
  Result<std::optional<Json>> Next();
  // For an error about the last record.
  [[nodiscard]] Failure AtLine(const Error& error) const;

 private:
  Result<std::optional<Json>> NextRecord();
  Result<> ReadLine();
  Result<> TakeHeader(const Json& header);
  Result<> TakeEnd(const Json& end);

  ByteSource source_;
  std::string_view unread_;
  std::string line_;
  std::int64_t line_number_ = 0;
  std::int64_t records_ = 0;
  bool has_header_ = false;
  bool has_end_marker_ = false;
  bool is_last_line_ = false;
};

}  // namespace limno::dump
