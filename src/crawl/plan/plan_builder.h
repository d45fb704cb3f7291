#pragma once

#include "crawl/plan/plan.h"

namespace limno::crawl {

// What updating and retiring a table have in common: the table as it is, its memory, and the plan so far.
struct PlanBuilder {
  static Result<PlanBuilder> Start(Snapshot& snapshot, const PlanContext& context, const std::string& name);

  const PlanContext& context;
  std::optional<catalog::Table> current;
  TableMemory memory;
  TableFacts facts;  // As they will be remembered.
  TablePlan plan;

  void Report(const catalog::Table& table, TableAction action);
  // `is_new_definition` is false if only the counts change.
  void Define(catalog::Table definition, bool is_new_definition);
  // The one that the table has now.
  void ReleaseCopy();
  void Deprecate();

  // What the table's memory is to hold besides its facts and findings.
  struct Remembered {
    std::optional<catalog::Table> base;
    std::span<const RememberedPartition> partitions;
    const InferredTable* table = nullptr;  // Null if its data is gone.
    Placement placement;
  };
  [[nodiscard]] Remembered AsBefore(const InferredTable* table) const;
  TablePlan Finish(const Remembered& remembered) &&;
};

}  // namespace limno::crawl
