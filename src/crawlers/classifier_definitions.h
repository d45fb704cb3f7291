#pragma once

#include "base/json.h"
#include "catalog/session.h"

namespace limno::crawlers {

Result<Json> CreateClassifier(catalog::Session& session, Json& request);
Result<Json> GetClassifier(catalog::Session& session, Json& request);
Result<Json> GetClassifiers(catalog::Session& session, Json& request);
Result<Json> UpdateClassifier(catalog::Session& session, Json& request);
Result<Json> DeleteClassifier(catalog::Session& session, Json& request);

}  // namespace limno::crawlers
