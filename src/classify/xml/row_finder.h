#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "classify/xml/xml_events.h"

namespace limno::classify {

// Guesses which element is a row, from an outline of the document's start.
class RowFinder final : public XmlListener {
 public:
  struct Guess {
    std::string tag;
    std::string left_out;  // An element beside the rows, if there is one.
  };

  Result<> Open(std::string_view name, std::span<const XmlAttribute> attributes) override;
  Result<> Text(std::string_view text) override;
  Result<> Close() override;
  [[nodiscard]] bool HasEnough(const SampleWindow& window) const override;

  // Markup around prose has, and so has delimited text that starts with a tag. Data has not.
  [[nodiscard]] bool root_has_text() const { return root_has_text_; }
  [[nodiscard]] std::string_view root() const { return root_; }
  // The tag is empty if there was no element.
  [[nodiscard]] Guess guess() const;

 private:
  struct Element {
    std::map<std::string, std::size_t, std::less<>> children;  // Indexes into `elements_`.
    std::uint64_t count = 0;
    bool has_parts = false;
  };

  std::vector<Element> elements_{{.count = 1}};  // The first stands for the file.
  std::vector<std::size_t> open_{0};
  std::string root_;
  bool root_has_text_ = false;
  bool settled_ = false;
};

}  // namespace limno::classify
