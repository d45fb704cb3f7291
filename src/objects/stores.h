#pragma once

#include <functional>
#include <memory>

#include "objects/access_policy.h"
#include "objects/object_store.h"

namespace limno::objects {

// Local files and S3 behind one store, which keeps to `policy`. S3 is set up when it is first used.
// Once `is_cancelled` says so, calls that wait for the network fail with kCancelled.
std::unique_ptr<ObjectStore> MakeObjectStore(AccessPolicy policy = {}, std::function<bool()> is_cancelled = {});

std::unique_ptr<ObjectStore> MakeLocalStore(AccessPolicy policy);
std::unique_ptr<ObjectStore> MakeS3Store(AccessPolicy policy, std::function<bool()> is_cancelled);

}  // namespace limno::objects
