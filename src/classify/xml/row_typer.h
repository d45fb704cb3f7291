#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "classify/records/sample_draft.h"
#include "classify/xml/xml_events.h"

namespace limno::classify {

// Types the elements with one tag, at any depth.
class RowTyper final : public XmlListener {
 public:
  explicit RowTyper(std::string tag) : tag_(std::move(tag)) {}

  Result<> Open(std::string_view name, std::span<const XmlAttribute> attributes) override;
  Result<> Text(std::string_view text) override;
  Result<> Close() override;
  [[nodiscard]] bool HasEnough(const SampleWindow& window) const override { return window.Suffices(rows()); }

  [[nodiscard]] std::uint64_t rows() const { return whole_rows_ + (open_.empty() ? 0 : 1); }
  [[nodiscard]] std::uint64_t whole_rows() const { return whole_rows_; }
  Result<> TakeColumns(SampleDraft& draft);

 private:
  Result<> EndText();
  Result<> AddValue(std::string_view field, std::string_view text);

  std::string tag_;
  Shape row_;
  std::vector<Shape*> open_;
  std::string text_;  // Since the last tag, and only as much as can matter.
  std::uint64_t whole_rows_ = 0;
};

}  // namespace limno::classify
