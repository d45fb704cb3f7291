#pragma once

#include "crawl/apply/destination.h"

// The steps by which the memory changes along with a table or a scope.
namespace limno::crawl {

// Before and after the transaction that commits a list. They do nothing for a small one.
Result<> WriteAhead(glue::Client& catalog, ListUpdate& list);
Result<> ClearUp(glue::Client& catalog, const ListUpdate& list);

std::vector<ListUpdate*> ListsOf(TablePlan& plan);

// kDone if nothing in the memory stands in the plan's way.
Result<Applied> CheckMemory(catalog::Transaction& store, TablePlan& plan, const Ledger& ledger);
Result<> CommitMemory(catalog::Transaction& store, TablePlan& plan, const Ledger& ledger);

// Names the plan's table in an error that names nothing.
Failure AboutTable(const TablePlan& plan, const Error& error);

}  // namespace limno::crawl
