#include "catalog/document.h"

namespace limno::catalog {

Failure DamagedCatalog(std::string_view what) {
  return Fail(ErrorKind::kUnavailable, "the catalog is damaged: {} cannot be read", what)
      .Fix("restore it from a backup");
}

}  // namespace limno::catalog
