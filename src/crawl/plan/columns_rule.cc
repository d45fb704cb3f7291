#include "crawl/plan/columns_rule.h"

namespace limno::crawl {

void ColumnsRule::Want(const catalog::Columns& present, const catalog::Columns& wanted) {
  Wish*& wish = by_address_[&present.items()];
  if (wish == nullptr) wish = &by_text_.try_emplace(AsJson(present).Dump(), present, wanted).first->second;
  // A descriptor without columns has no place for any.
  if (wish->wanted != wanted || present.empty()) wish->is_disputed = true;
}

catalog::Columns ColumnsRule::After(const catalog::Columns& present) const {
  const Wish* wish = nullptr;
  if (const auto known = by_address_.find(&present.items()); known != by_address_.end()) {
    wish = known->second;
  } else if (const auto same = by_text_.find(AsJson(present).Dump()); same != by_text_.end()) {
    wish = &same->second;
  }
  return wish == nullptr || wish->is_disputed ? present : wish->wanted;
}

catalog::ColumnsChange ColumnsRule::AsChange() const {
  std::unordered_map<std::string, catalog::Columns> changes;
  for (const auto& [text, wish] : by_text_) {
    if (!wish.is_disputed && wish.wanted != wish.present) changes.emplace(text, wish.wanted);
  }
  if (changes.empty()) return {};
  return [changes = std::move(changes)](const catalog::Columns& present) {
    const auto change = changes.find(AsJson(present).Dump());
    return change == changes.end() ? present : change->second;
  };
}

}  // namespace limno::crawl
