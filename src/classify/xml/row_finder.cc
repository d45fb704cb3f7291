#include "classify/xml/row_finder.h"

#include <algorithm>

#include "base/text.h"

namespace limno::classify {

Result<> RowFinder::Open(std::string_view name, std::span<const XmlAttribute> attributes) {
  constexpr std::uint64_t kConvincingRepeats = 16;
  constexpr std::size_t kDepthOfRootsChildren = 2;
  if (root_.empty()) root_ = name;
  Element& parent = elements_[open_.back()];
  parent.has_parts = true;
  auto known = parent.children.find(name);
  if (known == parent.children.end()) known = parent.children.emplace(name, elements_.size()).first;
  const std::size_t index = known->second;
  if (index == elements_.size()) elements_.emplace_back();

  Element& element = elements_[index];
  element.has_parts |= !attributes.empty();
  settled_ |= ++element.count >= kConvincingRepeats && element.has_parts && open_.size() <= kDepthOfRootsChildren;
  open_.push_back(index);
  return {};
}

Result<> RowFinder::Text(std::string_view text) {
  root_has_text_ |= open_.size() == 2 && !Trim(text).empty();
  return {};
}

Result<> RowFinder::Close() {
  open_.pop_back();
  return {};
}

bool RowFinder::HasEnough(const SampleWindow& window) const {
  constexpr std::uint64_t kOutlineBytes = 256 << 10;
  return settled_ || root_has_text_ || (elements_.size() > 1 && window.offset() >= kOutlineBytes) || window.Suffices(0);
}

// Goes down through wrappers, which hold one thing with parts, until an element repeats or looks like a record.
RowFinder::Guess RowFinder::guess() const {
  Guess guess;
  for (const Element* element = elements_.data(); !element->children.empty();) {
    const auto weight = [&](const auto& child) {
      return elements_[child.second].has_parts ? elements_[child.second].count : 0;
    };
    const auto best = std::ranges::max_element(element->children, {}, weight);
    const bool repeats = weight(*best) > 1;
    const bool is_wrapper = element->children.size() == 1 && weight(*best) > 0;
    if (!repeats && !is_wrapper && !guess.tag.empty()) break;
    guess.tag = best->first;
    for (const auto& [name, index] : element->children) {
      if (index != best->second && guess.left_out.empty()) guess.left_out = name;
    }
    if (repeats) break;
    element = &elements_[best->second];
  }
  return guess;
}

}  // namespace limno::classify
