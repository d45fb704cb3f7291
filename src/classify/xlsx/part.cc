#include "classify/xlsx/part.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/text.h"
#include "classify/values/utf8.h"
#include "classify/xlsx/errors.h"

namespace limno::classify::xlsx {
namespace {

// Takes an escape such as _x000D_, if the text starts with one.
std::optional<char32_t> TakeEscape(std::string_view& text) {
  constexpr std::size_t kEscapeSize = 7;
  if (text.size() < kEscapeSize || !text.starts_with("_x") || text[kEscapeSize - 1] != '_') return std::nullopt;
  const std::string_view digits = text.substr(2, 4);
  if (!std::ranges::all_of(digits, IsHexDigit)) return std::nullopt;
  std::uint32_t code = 0;
  std::from_chars(digits.begin(), digits.end(), code, 16);
  text.remove_prefix(kEscapeSize);
  return code;
}

std::string Unescaped(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    if (const std::optional<char32_t> code = TakeEscape(text)) {
      const std::optional<char32_t> low = IsHighSurrogate(*code) ? TakeEscape(text) : std::nullopt;
      AppendUtf8(plain, low ? JoinSurrogates(*code, *low) : *code);
    } else {
      plain += text.front();
      text.remove_prefix(1);
    }
  }
  return plain;
}

}  // namespace

std::string_view AttributeOf(std::span<const XmlAttribute> attributes, std::string_view name) {
  for (const XmlAttribute& attribute : attributes) {
    if (LocalName(attribute.name) == name) return attribute.value;
  }
  return "";
}

Result<> PartParser::Read() {
  // The archive's limit counts each part as it is unpacked once.
  TRY(part_->Peek(1));
  if (part_->compression() != objects::Compression::kNone) return DamagedWorkbook("a part of it is not XML");
  const XmlFault fault = TRY(parser_.Read());
  if (fault.line == 0) return {};
  return DamagedWorkbook(
      fmt::format("{} is not well-formed: {}", Printable(Truncate(part_->name(), 100)), fault.cause));
}

void CellText::Open(std::string_view name) {
  ++depth_;
  if (name == "rPh" && guide_depth_ == 0) guide_depth_ = depth_;
  is_in_text_ = guide_depth_ == 0 && (name == "t" || name == "v");
}

Result<> CellText::Add(std::string_view text) {
  constexpr std::size_t kMaxBytes = 1 << 20;  // Excel stops at 32,767 characters.
  if (!is_in_text_) return {};
  text_ += text;
  if (text_.size() > kMaxBytes) return WorkbookPastLimit(fmt::format("has a cell of over {}", HumanBytes(kMaxBytes)));
  return {};
}

bool CellText::Close() {
  is_in_text_ = false;
  if (depth_ == 0) return false;
  if (depth_ == guide_depth_) guide_depth_ = 0;
  --depth_;
  return true;
}

std::string CellText::Take() {
  std::string text = std::exchange(text_, {});
  return text.contains("_x") ? Unescaped(text) : std::move(text);
}

}  // namespace limno::classify::xlsx
