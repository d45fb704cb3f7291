#include "schema/type_text.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace limno::schema {
namespace {

using enum TypeKind;

// The first name of a kind is the one that is written.
constexpr std::pair<std::string_view, TypeKind> kNames[] = {
    {"void", kNull},       {"boolean", kBoolean}, {"tinyint", kTinyint},     {"smallint", kSmallint},
    {"int", kInt},         {"bigint", kBigint},   {"float", kFloat},         {"double", kDouble},
    {"decimal", kDecimal}, {"string", kString},   {"char", kChar},           {"varchar", kVarchar},
    {"binary", kBinary},   {"date", kDate},       {"timestamp", kTimestamp}, {"array", kArray},
    {"map", kMap},         {"struct", kStruct},   {"uniontype", kUnion},     {"integer", kInt},
    {"long", kBigint},     {"short", kSmallint},  {"byte", kTinyint},        {"numeric", kDecimal},
    {"real", kFloat}};

class TypeParser {
 public:
  explicit TypeParser(std::string_view text) : text_(text), rest_(text) {}

  Result<Type> Whole() {
    Type type = TRY(Parse(0));
    if (!Trim(rest_).empty()) return Expected("the end");
    return type;
  }

 private:
  Result<Type> Parse(int depth) {
    if (depth > kMaxTypeDepth) return Fail(ErrorKind::kLimitExceeded, "a type nests over {} deep", kMaxTypeDepth);
    const std::string word = ToLower(Until("<>(),"));
    const auto* known = std::ranges::find(kNames, word, &std::pair<std::string_view, TypeKind>::first);
    if (known == std::end(kNames)) return Expected("a type name");
    const Type type = known->second;
    if (type.is_nested()) return Nested(type, depth);

    std::array<int, 2> size = {type.kind() == kDecimal ? 10 : 0, 0};
    if (Skip('(')) {
      size[0] = TRY(Number());
      if (Skip(',')) size[1] = TRY(Number());
      if (!Skip(')')) return Expected("')'");
    }
    if (type.kind() == kDecimal) return Type::Decimal(size[0], size[1]);
    return type.kind() == kChar ? Type::Char(size[0]) : type.kind() == kVarchar ? Type::Varchar(size[0]) : type;
  }

  Result<Type> Nested(const Type& type, int depth) {
    if (!Skip('<')) return Expected("'<'");
    std::vector<Field> children;
    do {
      Field& child = children.emplace_back();
      if (type.kind() == kStruct) {
        const bool quoted = Skip('`');
        child.name = Until(quoted ? "`" : ":<>,");
        if (child.name.empty() || (quoted && !Skip('`')) || !Skip(':')) return Expected("a field's name and ':'");
      }
      child.type = TRY(Parse(depth + 1));
    } while (Skip(','));
    const std::size_t wanted = type.kind() == kArray ? 1 : type.kind() == kMap ? 2 : children.size();
    if (children.size() != wanted) return Expected(Counted(wanted, "type"));
    if (!Skip('>')) return Expected("'>'");
    return type.WithChildren(std::move(children));
  }

  Result<int> Number() {
    const auto number = ParseNumber<int>(Until(",)"));
    if (!number) return Expected("a number");
    return *number;
  }

  std::string_view Until(std::string_view stops) {
    const std::string_view word = rest_.substr(0, rest_.find_first_of(stops));
    rest_.remove_prefix(word.size());
    return Trim(word);
  }

  bool Skip(char symbol) {
    while (rest_.starts_with(' ') || rest_.starts_with('\n')) rest_.remove_prefix(1);
    if (!rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  [[nodiscard]] Failure Expected(std::string_view what) const {
    return Fail(ErrorKind::kInvalidInput, "'{}' is not a Hive type: expected {} before character {}",
                Truncate(text_, 100), what, text_.size() - rest_.size() + 1);
  }

  std::string_view text_;
  std::string_view rest_;
};

}  // namespace

std::string_view KindName(TypeKind kind) { return kNames[static_cast<std::size_t>(kind)].first; }

Result<Type> ParseType(std::string_view text) { return TypeParser(text).Whole(); }

}  // namespace limno::schema
