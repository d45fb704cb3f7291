#pragma once

#include "catalog/session.h"

namespace limno {

Result<Json> CreateClassifier(Session& session, Json& request);
Result<Json> GetClassifier(Session& session, Json& request);
Result<Json> GetClassifiers(Session& session, Json& request);
Result<Json> UpdateClassifier(Session& session, Json& request);
Result<Json> DeleteClassifier(Session& session, Json& request);

}  // namespace limno
