#pragma once

#include "crawl/describe/inferred_table.h"
#include "crawl/plan/column_sources.h"

namespace limno::crawl {

// Reports the edits that were kept although the data contradicts them. `sources` is for the columns of `merged`.
class Clashes {
 public:
  Clashes(const InferredTable& table, FindingList& findings) : table_(table), findings_(findings) {}

  void ReportSerde(const catalog::Table& merged, const catalog::Table& inferred);
  void ReportColumns(const catalog::Table& merged, const Sources& sources);
  // The columns that a person added, in whose places the files now have a column of another name.
  // The last crawl inferred `known` columns.
  void ReportTakenPlaces(const catalog::Table& merged, const Sources& sources, std::size_t known);
  // The keys that no folder fills and, if a person made the table, those that folders of another name fill.
  void ReportKeys(const catalog::Table& merged, const Sources& key_sources, bool is_adopted);

 private:
  void ReportPlaces(const catalog::Columns& columns, const Sources& sources);
  void ReportType(const catalog::Column& column, const schema::Field& data);
  void Report(const Note& note) { findings_.Add(note, table_.location, table_.totals.files); }

  const InferredTable& table_;
  FindingList& findings_;
};

Note EditConflict(std::string cause, const char* effect, Severity severity = Severity::kWarning);

}  // namespace limno::crawl
