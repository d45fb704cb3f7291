#pragma once

#include "objects/object_store.h"

// An audience in terms of a local disk's modes.
namespace limno::objects {

Result<Audience> LocalAudience(const std::string& path);
Result<> RestrictFolder(const std::string& path, const Audience& audience);

}  // namespace limno::objects
