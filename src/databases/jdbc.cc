#include "databases/jdbc.h"

namespace limno {

Result<JdbcSource> ReadJdbcTarget(const Json& /*connection*/, const Json& /*target*/,
                                  const std::function<bool(std::string_view)>& /*is_excluded*/) {
  return Fail(ErrorKind::kUnsupported, "JdbcTargets are not supported");
}

}  // namespace limno
