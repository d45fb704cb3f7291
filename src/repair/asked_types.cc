#include "base/text.h"
#include "crawl/convert/row_plan.h"
#include "repair/plan.h"

namespace limno::repair {
namespace {

void ImposeBelow(const AskedTypes& asked, crawl::Dataset& dataset, rows::Column& parent,
                 std::vector<std::string>& used) {
  for (rows::Column& column : parent.children) {
    auto wish = asked.find(ToLower(dataset.name) + '.' + column.path);
    if (wish == asked.end()) wish = asked.find(column.path);
    if (wish == asked.end()) {
      ImposeBelow(asked, dataset, column, used);
      continue;
    }
    used.push_back(wish->first);
    std::erase_if(dataset.changes, [&](const std::string& it) { return it.starts_with(column.path + " widened "); });
    dataset.changes.push_back(fmt::format("{} cast to {}, as asked", column.path, wish->second.ToString()));
    crawl::Impose(wish->second, rows::OnMisfit::kRefuseRow, column);
  }
  crawl::Retype(parent);
}

}  // namespace

std::vector<std::string> ImposeAskedTypes(const AskedTypes& asked, crawl::Dataset& dataset) {
  std::vector<std::string> used;
  if (!asked.empty()) ImposeBelow(asked, dataset, dataset.row, used);
  return used;
}

}  // namespace limno::repair
