#include "classify/self_describing/schema_cache.h"

#include <mutex>

#include "base/digest.h"

namespace limno::classify {

std::size_t SchemaCache::KeyHash::operator()(std::string_view key) const { return Hash(key); }

SchemaCache::Shared SchemaCache::Find(std::string_view schema) {
  const std::shared_lock lock(mutex_);
  const auto found = entries_.find(schema);
  return found == entries_.end() ? nullptr : found->second;
}

SchemaCache::Shared SchemaCache::Add(std::string_view schema, Classification classification) {
  constexpr std::size_t kMaxEntries = 4096;
  constexpr std::size_t kMaxKeyBytes = 4 << 20;  // A decoded schema is about ten times its key.
  auto shared = std::make_shared<const Classification>(std::move(classification));
  const std::unique_lock lock(mutex_);
  if (entries_.size() >= kMaxEntries || key_bytes_ > kMaxKeyBytes) {
    entries_.clear();
    key_bytes_ = 0;
  }
  const auto [entry, is_new] = entries_.try_emplace(std::string(schema), std::move(shared));
  if (is_new) key_bytes_ += schema.size();
  return entry->second;
}

}  // namespace limno::classify
