#include "objects/memory_store.h"

#include <algorithm>

#include "base/digest.h"

namespace limno::objects {
namespace {

class MemoryReader final : public ObjectReader {
 public:
  explicit MemoryReader(std::shared_ptr<const std::string> bytes) : bytes_(std::move(bytes)) {}

  Result<> ReadAt(std::uint64_t offset, std::span<char> out) override {
    if (offset > bytes_->size() || bytes_->copy(out.data(), out.size(), offset) != out.size()) {
      return Fail(ErrorKind::kConflict, "it became shorter while it was read");
    }
    return {};
  }

  [[nodiscard]] std::size_t cheap_read_size() const override { return 4096; }

 private:
  std::shared_ptr<const std::string> bytes_;
};

class MemoryWriter final : public ObjectWriter {
 public:
  explicit MemoryWriter(std::function<Result<>(std::string)> commit) : commit_(std::move(commit)) {}

  Result<> Write(std::string_view bytes) override {
    bytes_ += bytes;
    return {};
  }

  Result<> Commit() override { return commit_(std::move(bytes_)); }

 private:
  std::function<Result<>(std::string)> commit_;
  std::string bytes_;
};

}  // namespace

std::unique_ptr<ObjectReader> ReaderOf(std::string bytes) {
  return std::make_unique<MemoryReader>(std::make_shared<const std::string>(std::move(bytes)));
}

void MemoryStore::Put(const std::string& url, std::string bytes) {
  const std::scoped_lock lock(mutex_);
  objects_[url] = std::make_shared<const std::string>(std::move(bytes));
}

Result<> MemoryStore::Remove(const std::string& url) {
  const std::scoped_lock lock(mutex_);
  objects_.erase(url);
  return {};
}

Result<> MemoryStore::Link(const std::string& from, const std::string& to) {
  const std::scoped_lock lock(mutex_);
  const auto found = objects_.find(from);
  if (found == objects_.end()) return Fail(ErrorKind::kNotFound, "there is no such object").About(from);
  objects_[to] = found->second;
  return {};
}

Result<Listing> MemoryStore::List(const std::string& folder) {
  if (before_access) TRY(before_access(folder));
  const std::scoped_lock lock(mutex_);
  Listing listing;
  for (auto object = objects_.upper_bound(folder); object != objects_.end() && object->first.starts_with(folder);) {
    const std::string name = object->first.substr(folder.size());
    if (const std::size_t slash = name.find('/'); slash != std::string::npos) {
      listing.folders.push_back(name.substr(0, slash));
      object = objects_.lower_bound(folder + listing.folders.back() + char{'/' + 1});
    } else {
      listing.files.push_back({.name = name, .size = object->second->size(), .stamp = Hash(*object->second)});
      ++object;
    }
  }
  std::ranges::sort(listing.folders);
  return listing;
}

Result<std::unique_ptr<ObjectReader>> MemoryStore::Open(const std::string& folder, const ObjectInfo& object) {
  const std::string url = folder + object.name;
  ++opened;
  if (before_access) TRY(before_access(url));
  const std::scoped_lock lock(mutex_);
  const auto found = objects_.find(url);
  if (found == objects_.end()) return Fail(ErrorKind::kNotFound, "there is no such object").About(url);
  return std::make_unique<MemoryReader>(found->second);
}

Result<std::unique_ptr<ObjectWriter>> MemoryStore::Create(const std::string& url, const CreateOptions& /*options*/) {
  return std::make_unique<MemoryWriter>([this, url](std::string bytes) -> Result<> {
    const std::scoped_lock lock(mutex_);
    if (objects_.emplace(url, std::make_shared<const std::string>(std::move(bytes))).second) return {};
    return Fail(ErrorKind::kAlreadyExists, "it exists already").About(url);
  });
}

}  // namespace limno::objects
