#pragma once

#include "catalog/store.h"

namespace limno::catalog {

// Gets rid of a shelf whose owner is gone. A small one is erased now; a large one is left to ReclaimTrash, so that
// dropping a table takes no time. Owners' ids are never used again, so nobody sees the rows meanwhile.
Result<> Discard(Transaction& store, Shelf shelf);

// Erases discarded rows and abandoned drafts for one turn, and returns whether there may be more.
// With nothing to erase it only reads.
Result<bool> ReclaimTrash(Store& store);

}  // namespace limno::catalog
