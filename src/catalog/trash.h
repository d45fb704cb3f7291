#pragma once

#include "catalog/store.h"

namespace limno::catalog {

// Gets rid of a shelf whose owner is gone. A small one is erased now; a huge one is left to ReclaimTrash, so that
// dropping a table takes no time. Owners' ids are never used again, so nobody sees the rows meanwhile.
Result<> Discard(Transaction& store, Shelf shelf);

// Erases a bounded number of discarded rows, and returns whether there are more.
Result<bool> ReclaimTrash(Store& store);

}  // namespace limno::catalog
