#pragma once

#include <functional>
#include <memory>
#include <shared_mutex>
#include <string>
#include <string_view>
#include <unordered_map>

#include "base/result.h"
#include "classify/classification.h"

namespace limno::classify {

// Classifications by the bytes of their schema, so that each of a lake's few schemas is decoded once.
// Safe for many threads. It starts afresh when full, so a schema that differs in every file costs bounded memory.
class SchemaCache {
 public:
  using Shared = std::shared_ptr<const Classification>;

  // `decode` returns a Result<Classification>, and is called only for a schema that is not known.
  Result<Shared> Get(std::string_view schema, const auto& decode) {
    if (Shared known = Find(schema)) return known;
    return Add(schema, TRY(decode()));
  }

 private:
  struct KeyHash {
    using is_transparent = void;
    std::size_t operator()(std::string_view key) const;
  };

  Shared Find(std::string_view schema);
  Shared Add(std::string_view schema, Classification classification);

  std::shared_mutex mutex_;
  std::unordered_map<std::string, Shared, KeyHash, std::equal_to<>> entries_;
  std::size_t key_bytes_ = 0;
};

}  // namespace limno::classify
