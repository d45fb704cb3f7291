#pragma once

#include <cstdint>
#include <functional>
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

// Visits the records between header and end marker, and fails if the dump is not whole. Errors name their line.
Result<> ReadDump(const ByteSource& source, const std::function<Result<>(Json& record)>& visit);

}  // namespace limno::dump
