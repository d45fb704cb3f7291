#include "crawl/copy/copy_root.h"

#include <algorithm>
#include <ranges>

#include "base/location.h"
#include "base/work_queue.h"
#include "crawl/copy/manifest.h"

namespace limno::crawl {
namespace {

Result<> ListBelow(objects::ObjectStore& objects, const std::string& root, const std::string& path, RootListing& all) {
  Result<objects::Listing> listing = objects.List(root + path);
  if (!listing) return listing.error().kind == ErrorKind::kNotFound ? Result<>() : std::unexpected(listing.error());
  all.emplace(path, std::move(listing->files));
  for (const std::string& name : listing->folders) TRY(ListBelow(objects, root, path + name + '/', all));
  return {};
}

}  // namespace

Result<RootListing> ListRoot(objects::ObjectStore& objects, const std::string& root) {
  objects.ExpectWalk(root);
  RootListing all;
  TRY(ListBelow(objects, root, "", all));
  return all;
}

Result<> RemoveOwnFiles(objects::ObjectStore& objects, const std::string& root, const RootListing& files) {
  std::vector<std::function<Result<>()>> removals;
  for (const auto& [path, objects_there] : files) {
    for (const objects::ObjectInfo& object : objects_there) {
      if (!IsOwnFile(path, object.name)) continue;
      removals.emplace_back([&objects, url = root + path + object.name] { return objects.Remove(url); });
    }
  }
  TRY(RunAll(objects, root, removals));
  if (!root.starts_with(kFileScheme)) return {};

  for (const std::string& path : std::views::keys(files) | std::views::reverse) {
    const std::string folder = root + path;
    for (std::string_view above = folder; above.size() >= root.size(); above = ParentFolder(above)) {
      TRY(objects.Remove(std::string(above)));
    }
  }
  return {};
}

Result<> LinkOrCopy(objects::ObjectStore& objects, const std::string& folder, const objects::ObjectInfo& object,
                    const std::string& to, const objects::CreateOptions& options) {
  const Result<> linked = objects.Link(folder + object.name, to);
  if (linked || linked.error().kind != ErrorKind::kUnsupported) return linked;
  return CopyBytes(objects, folder, object, to, options);
}

Result<> CopyBytes(objects::ObjectStore& objects, const std::string& folder, const objects::ObjectInfo& object,
                   const std::string& to, const objects::CreateOptions& options) {
  constexpr std::uint64_t kBytesAtOnce = 8 << 20;
  const auto reader = TRY(objects.Open(folder, object));
  const auto writer = TRY(objects.Create(to, options));
  std::string bytes;
  for (std::uint64_t offset = 0; offset < object.size; offset += bytes.size()) {
    bytes.resize(std::min(kBytesAtOnce, object.size - offset));
    TRY(reader->ReadAt(offset, bytes));
    TRY(writer->Write(bytes));
  }
  return writer->Commit();
}

Result<> RunAll(objects::ObjectStore& objects, const std::string& url,
                std::span<const std::function<Result<>()>> tasks) {
  if (tasks.size() < 2) return tasks.empty() ? Result<>() : tasks.front()();
  WorkQueue queue(objects.Concurrency(url));
  // The queue starts threads only for tasks that a task adds.
  queue.Add([&] {
    for (const auto& task : tasks) queue.Add(task);
    return Result<>();
  });
  return queue.Finish();
}

}  // namespace limno::crawl
