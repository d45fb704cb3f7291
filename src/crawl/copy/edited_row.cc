#include "crawl/copy/edited_row.h"

#include <set>

#include "crawl/convert/row_plan.h"
#include "crawl/copy/copied_table.h"
#include "crawl/plan/column_sources.h"
#include "crawl/plan/definitions.h"
#include "crawl/plan/edits.h"
#include "schema/type_text.h"

namespace limno::crawl {

void DeclareAndFollowEdits(InferredTable& table, const ColumnHistory& history) {
  const std::vector<std::size_t> places = DeclareCopiedColumns(table);
  if (history.current.empty()) return;

  const catalog::Columns inferred = ColumnsOf(table.columns);
  const catalog::Columns merged =
      history.is_frozen ? history.current
                        : MergeColumns(history.base, history.current, inferred, {table.binding, history.only_grows});
  const Sources sources = SourcesOf(history.base, merged, inferred, table.binding);

  rows::Column& row = table.copy->dataset->row;
  std::set<std::string> names;
  std::vector<bool> is_shown(row.children.size());
  for (std::size_t i = 0; i < merged.size(); ++i) {
    names.insert(merged[i].name);
    if (!sources[i] || *sources[i] >= places.size()) continue;
    rows::Column& column = row.children[places[*sources[i]]];
    is_shown[places[*sources[i]]] = true;
    column.name = merged[i].name;
    if (merged[i].type == inferred[*sources[i]].type) continue;
    if (const auto type = schema::ParseType(merged[i].type)) Impose(*type, rows::OnMisfit::kLeaveNull, column);
  }
  // A column that was dropped stays in the files, and its name may have gone to another.
  for (std::size_t i = 0; i < row.children.size(); ++i) {
    while (!is_shown[i] && !names.insert(row.children[i].name).second) row.children[i].name += '_';
  }
  Retype(row);
}

}  // namespace limno::crawl
