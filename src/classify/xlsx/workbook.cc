#include "classify/xlsx/workbook.h"

#include <map>

#include "base/text.h"
#include "classify/xlsx/errors.h"
#include "classify/xlsx/part.h"

namespace limno::classify::xlsx {
namespace {

constexpr std::string_view kWorkbookPath = "xl/workbook.xml";
constexpr std::string_view kRelationsPath = "xl/_rels/workbook.xml.rels";

constexpr std::size_t kMaxSheets = 1'000;
constexpr std::size_t kMaxListed = 100'000;  // Relations, formats or styles. Excel stops at 65,490 styles.
constexpr std::size_t kMaxStringBytes = 256 << 20;
constexpr std::uint64_t kFreeTextBytes = 64 << 20;

using Attributes = std::span<const XmlAttribute>;

Result<> ReadPart(ZipArchive& zip, std::string_view path, XmlListener& listener) {
  return PartParser(TRY(zip.OpenMember(path)), listener).Read();
}

Result<> CheckCount(std::size_t count, std::size_t most, std::string_view what) {
  if (count <= most) return {};
  return WorkbookPastLimit(fmt::format("has more than {} {}", WithThousands(most), what));
}

// Where the other parts are.
struct Relations final : PartListener {
  Result<> Open(std::string_view name, Attributes attributes) override {
    constexpr std::size_t kLongestPath = 1024;
    if (LocalName(name) != "Relationship") return {};
    const std::string_view type = AttributeOf(attributes, "Type");
    const std::string_view target = AttributeOf(attributes, "Target").substr(0, kLongestPath);
    const std::string path = target.starts_with('/') ? std::string(target.substr(1)) : fmt::format("xl/{}", target);
    if (type.ends_with("/worksheet")) sheets.emplace(AttributeOf(attributes, "Id").substr(0, kLongestPath), path);
    if (type.ends_with("/sharedStrings")) strings = path;
    if (type.ends_with("/styles")) styles = path;
    return CheckCount(sheets.size(), kMaxSheets, "sheets");
  }

  Parameters sheets;  // By id.
  std::string strings;
  std::string styles;
};

class SheetList final : public PartListener {
 public:
  SheetList(const Relations& relations, Workbook& book) : relations_(relations), book_(book) {}

  Result<> Open(std::string_view name, Attributes attributes) override {
    constexpr std::size_t kLongestName = 128;  // Excel stops at 31 characters.
    if (LocalName(name) == "workbookPr") {
      const std::string_view flag = AttributeOf(attributes, "date1904");
      book_.counts_from_1904 |= flag == "1" || flag == "true";
    }
    if (LocalName(name) != "sheet") return {};
    const std::string_view path = ValueOf(relations_.sheets, AttributeOf(attributes, "id"));
    if (path.empty()) return {};  // A chart.
    book_.sheets.push_back({std::string(Truncate(AttributeOf(attributes, "name"), kLongestName)), std::string(path)});
    return CheckCount(book_.sheets.size(), kMaxSheets, "sheets");
  }

 private:
  const Relations& relations_;
  Workbook& book_;
};

class StyleList final : public PartListener {
 public:
  explicit StyleList(Workbook& book) : book_(book) {}

  Result<> Open(std::string_view name, Attributes attributes) override {
    name = LocalName(name);
    if (++depth_ == kDepthOfLists) list_ = name;
    const int id = ParseNumber<int>(AttributeOf(attributes, "numFmtId")).value_or(0);
    if (list_ == "numFmts" && name == "numFmt") custom_[id] = FormatOfCode(AttributeOf(attributes, "formatCode"));
    if (list_ == "cellXfs" && name == "xf")
      book_.styles.push_back(custom_.contains(id) ? custom_[id] : BuiltInFormat(id));
    return CheckCount(std::max(custom_.size(), book_.styles.size()), kMaxListed, "styles");
  }

  Result<> Close() override {
    --depth_;
    return {};
  }

 private:
  static constexpr int kDepthOfLists = 2;

  Workbook& book_;
  int depth_ = 0;
  std::string list_;
  std::map<int, NumberFormat> custom_;
};

class StringList final : public PartListener {
 public:
  explicit StringList(Workbook& book) : book_(book) {}

  Result<> Open(std::string_view name, Attributes /*attributes*/) override {
    if (is_in_string_) text_.Open(LocalName(name));
    is_in_string_ |= LocalName(name) == "si";
    return {};
  }

  Result<> Text(std::string_view text) override { return text_.Add(text); }

  Result<> Close() override {
    if (!is_in_string_ || text_.Close()) return {};
    is_in_string_ = false;
    book_.strings += text_.Take();
    book_.string_ends.push_back(static_cast<std::uint32_t>(book_.strings.size()));
    if (book_.strings.size() + sizeof(std::uint32_t) * book_.string_ends.size() <= kMaxStringBytes) return {};
    return WorkbookPastLimit(fmt::format("has more than {} of distinct text", HumanBytes(kMaxStringBytes)));
  }

 private:
  Workbook& book_;
  CellText text_;
  bool is_in_string_ = false;
};

}  // namespace

Result<std::optional<Workbook>> Workbook::Open(objects::Content& file) {
  Workbook book;
  book.zip = TRY(ZipArchive::Open(file));
  if (!book.zip->Has(kWorkbookPath)) return std::nullopt;
  book.text_allowance = kFreeTextBytes + kMaxUnpackedRatio * file.stored_size();

  Relations relations;
  TRY(ReadPart(*book.zip, kRelationsPath, relations));
  SheetList sheets(relations, book);
  TRY(ReadPart(*book.zip, kWorkbookPath, sheets));
  // Some writers name these two even where they leave them out.
  StyleList styles(book);
  if (book.zip->Has(relations.styles)) TRY(ReadPart(*book.zip, relations.styles, styles));
  StringList strings(book);
  if (book.zip->Has(relations.strings)) TRY(ReadPart(*book.zip, relations.strings, strings));
  return book;
}

std::optional<std::string_view> Workbook::SharedString(std::size_t index) const {
  if (index >= string_ends.size()) return std::nullopt;
  const std::size_t start = index == 0 ? 0 : string_ends[index - 1];
  return std::string_view(strings).substr(start, string_ends[index] - start);
}

}  // namespace limno::classify::xlsx
