#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>

#include "objects/object_store.h"

namespace limno::objects {

// Objects held in memory, under any URL. For tests and fuzz targets.
class MemoryStore final : public ObjectStore {
 public:
  void Put(const std::string& url, std::string bytes);

  Result<Listing> List(const std::string& folder) override;
  Result<std::unique_ptr<ObjectReader>> Open(const std::string& folder, const ObjectInfo& object) override;
  Result<std::unique_ptr<ObjectWriter>> Create(const std::string& url, const CreateOptions& options) override;
  Result<> Link(const std::string& from, const std::string& to) override;
  Result<> Remove(const std::string& url) override;
  [[nodiscard]] unsigned Concurrency(const std::string& /*url*/) const override { return threads; }

  unsigned threads = 2;
  std::atomic<int> opened = 0;
  // Called with each URL before it is listed or opened; its error becomes the call's.
  std::function<Result<>(const std::string& url)> before_access;

 private:
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const std::string>> objects_;
};

std::unique_ptr<ObjectReader> ReaderOf(std::string bytes);

}  // namespace limno::objects
