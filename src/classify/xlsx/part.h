#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "classify/xml/xml_events.h"

// A workbook is a ZIP archive of XML files, which its specification calls parts.
namespace limno::classify::xlsx {

// Empty if there is none of that name, with or without a prefix.
std::string_view AttributeOf(std::span<const XmlAttribute> attributes, std::string_view name);

// A listener that hears the whole part, and only of its elements' starts unless it says otherwise.
class PartListener : public XmlListener {
 public:
  Result<> Text(std::string_view /*text*/) override { return {}; }
  Result<> Close() override { return {}; }
  [[nodiscard]] bool HasEnough(const SampleWindow& /*window*/) const override { return false; }
};

class PartParser {
 public:
  PartParser(std::unique_ptr<objects::Content> part, XmlListener& listener)
      : part_(std::move(part)), window_(*part_, limits_), parser_(window_, listener) {}

  // Until the listener has enough. Fails with kCorruptObject if the XML is not well-formed.
  Result<> Read();
  [[nodiscard]] bool is_done() const { return parser_.is_done(); }

 private:
  SampleLimits limits_{.full_scan = true};
  std::unique_ptr<objects::Content> part_;
  SampleWindow window_;
  XmlParser parser_;
};

// Gathers the text of a cell or a shared string from the elements within it, without its guides to pronunciation.
class CellText {
 public:
  void Open(std::string_view name);
  Result<> Add(std::string_view text);
  // False if no element is open within it, so that this is its own end.
  bool Close();
  // Resolves escapes such as _x000D_, and starts afresh.
  std::string Take();

 private:
  int depth_ = 0;
  int guide_depth_ = 0;  // 0 outside a guide.
  bool is_in_text_ = false;
  std::string text_;
};

}  // namespace limno::classify::xlsx
