#include "schema/hive_names.h"

#include <fmt/format.h>
#include <unicode/locid.h>
#include <unicode/unistr.h>

#include <unordered_map>
#include <unordered_set>

#include "base/text.h"

namespace limno::schema {
namespace {

constexpr std::size_t kMaxNameBytes = 240;  // Glue allows 255, which leaves room for a number.

// Alphabets and ideographs, by their first byte in UTF-8. Symbols and punctuation lie in other blocks.
bool StartsLetter(unsigned char byte) { return (byte >= 0xC3 && byte <= 0xE1) || (byte >= 0xE3 && byte <= 0xED); }

// Engines tell names apart after lower-casing them in every alphabet.
std::string AsEnginesCompare(const std::string& lower) {
  if (CountCodePoints(lower) == lower.size()) return lower;
  return icu::UnicodeString::fromUTF8(lower).toLower(icu::Locale::getRoot()).toUTF8String<std::string>();
}

class Renamer {
 public:
  explicit Renamer(bool strict) : strict_(strict) {}

  HiveSchema Run(const Schema& columns) && {
    Reserve(columns);
    result_.columns = Rename(columns, true);
    if (result_.has_case_collisions) result_.renamed.merge(recased_);
    return std::move(result_);
  }

 private:
  // A SerDe's mapping applies at every depth, so a new name must be new in the whole tree.
  void Reserve(std::span<const Field> fields) {
    for (const Field& field : fields) {
      taken_.insert(ToLower(field.name));
      Reserve(field.type.children());
    }
  }

  Schema Rename(std::span<const Field> fields, bool are_columns) {
    Schema renamed(fields.begin(), fields.end());
    std::unordered_set<std::string> here;
    for (Field& field : renamed) {
      const std::string lower = ToLower(field.name);
      const std::string clean = Clean(lower, are_columns);
      if (!here.insert(AsEnginesCompare(lower)).second) {
        result_.has_case_collisions = true;
        field.name = NewName(field.name, clean);
      } else if (clean != lower) {
        field.name = NewName(field.name, clean);
      } else if (lower != field.name) {
        recased_.emplace(lower, field.name);
        if (are_columns) field.name = lower;
      }
      // Only a repeat of the very same spelling gets here twice.
      while (!EqualsIgnoringCase(field.name, lower) && !here.insert(AsEnginesCompare(field.name)).second)
        field.name += '_';
      field.type = RenameWithin(field.type);
    }
    return renamed;
  }

  Type RenameWithin(const Type& type) {
    if (type.kind() == TypeKind::kStruct) return type.WithChildren(Rename(type.children(), false));
    if (!type.is_nested()) return type;
    Schema children(type.children().begin(), type.children().end());
    for (Field& child : children) child.type = RenameWithin(child.type);
    return type.WithChildren(std::move(children));
  }

  [[nodiscard]] std::string Clean(std::string_view name, bool is_column) const {
    std::string clean;
    bool keeps = true;
    for (const char c : Trim(Truncate(name, kMaxNameBytes))) {
      const auto byte = static_cast<unsigned char>(c);
      const bool continues = (byte & 0xC0) == 0x80;
      if (!continues) {
        keeps = is_column ? byte >= 0x20
                          : IsLetter(c) || IsDigit(c) || c == '_' || StartsLetter(byte) ||
                                (!strict_ && std::string_view(" .$").contains(c));
      }
      if (keeps || !continues) clean += keeps ? c : '_';
    }
    return clean.empty() || !IsValidUtf8(clean) ? "_" : clean;
  }

  std::string NewName(const std::string& source, const std::string& clean) {
    const auto [known, is_new] = new_names_.try_emplace(source, clean);
    if (!is_new) return known->second;
    int& number = numbers_.try_emplace(clean, 1).first->second;
    while (!taken_.insert(known->second).second) known->second = fmt::format("{}_{}", clean, ++number);
    result_.renamed.emplace(known->second, source);
    return known->second;
  }

  bool strict_;
  std::unordered_set<std::string> taken_;
  std::unordered_map<std::string, std::string> new_names_;
  std::unordered_map<std::string, int> numbers_;
  Parameters recased_;
  HiveSchema result_;
};

}  // namespace

HiveSchema ToHiveNames(const Schema& columns, bool strict) { return Renamer(strict).Run(columns); }

}  // namespace limno::schema
