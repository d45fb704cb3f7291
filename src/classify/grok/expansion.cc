#include "classify/grok/expansion.h"

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "base/text.h"
#include "classify/grok/patterns.h"
#include "classify/records/sample_window.h"

namespace limno::classify {
namespace {

constexpr std::size_t kMaxRegexSize = 64 << 10;
constexpr std::size_t kMaxReferenceDepth = 64;
constexpr auto npos = std::string_view::npos;

constexpr std::pair<std::string_view, TypeKind> kCasts[] = {
    {"string", TypeKind::kString},  {"boolean", TypeKind::kBoolean}, {"byte", TypeKind::kTinyint},
    {"short", TypeKind::kSmallint}, {"int", TypeKind::kInt},         {"long", TypeKind::kBigint},
    {"float", TypeKind::kFloat},    {"double", TypeKind::kDouble}};

// The first words are Glue's.
Failure Uncompilable(std::string_view why) {
  return Fail(ErrorKind::kInvalidInput, "Grok pattern cannot be compiled. {}", Printable(why));
}

std::string_view Take(std::string_view& text, std::size_t count) {
  const std::string_view taken = text.substr(0, count);
  text.remove_prefix(taken.size());
  return taken;
}

// Up to and including `closer`; everything if there is none.
std::string_view TakeThrough(std::string_view& text, std::string_view closer) {
  const std::size_t at = text.find(closer);
  return Take(text, at == npos ? npos : at + closer.size());
}

class Expander {
 public:
  // Unless `keep_groups` is set, groups that are not columns stop capturing.
  Expander(std::string_view custom_patterns, bool keep_groups) : keep_groups_(keep_groups) {
    while (!custom_patterns.empty()) {
      std::string_view line = TakeLine(custom_patterns);
      Take(line, line.find_first_not_of(" \t"));
      const std::string_view name = Take(line, line.find_first_of(" \t"));
      Take(line, line.find_first_not_of(" \t"));
      if (!line.empty()) custom_[name] = line;
    }
  }

  Result<Expansion> Expand(std::string_view pattern) && {
    TRY(Append(pattern));
    return std::move(out_);
  }

 private:
  Result<> Append(std::string_view rest) {
    int depth = 0;
    while (!rest.empty() && depth >= 0) {
      if (out_.regex.size() > kMaxRegexSize) return Uncompilable("It expands to more than 64 kB");
      depth += rest.starts_with('(') ? 1 : rest.starts_with(')') ? -1 : 0;
      if (rest.starts_with("%{") && rest.size() > 2 && !IsDigit(rest[2])) {
        TRY(AppendReference(TakeThrough(rest, "}")));
      } else if (rest.starts_with('\\')) {
        AppendEscape(rest);
      } else if (rest.starts_with('[')) {
        AppendClass(rest);
      } else if (rest.starts_with('(')) {
        AppendGroupOpening(rest);
      } else {
        // Java wants a brace escaped unless it starts a count.
        if (rest.starts_with('{') && (rest.size() == 1 || !IsDigit(rest[1]))) out_.regex += '\\';
        out_.regex += Take(rest, 1);
      }
    }
    if (depth != 0) return Uncompilable("Its parentheses do not pair up");
    return {};
  }

  // %{NAME}, %{NAME:field} or %{NAME:field:cast}
  Result<> AppendReference(std::string_view reference) {
    const std::vector<std::string_view> parts = Split(reference.substr(2, reference.size() - 3), ':');
    if (!reference.ends_with('}') || parts.empty() || parts.size() > 3) {
      return Uncompilable(fmt::format("{} is not a reference", Truncate(reference, 80)))
          .Fix("write %{NAME}, %{NAME:field} or %{NAME:field:type}");
    }
    const std::string_view name = parts[0];
    const std::string_view definition = custom_.contains(name) ? custom_[name] : BuiltInGrokPattern(name);
    if (definition.empty()) {
      return Uncompilable(fmt::format("No pattern is named {}", name)).Fix("define it in CustomPatterns");
    }
    if (std::ranges::contains(open_, name)) return Uncompilable(fmt::format("{} refers to itself", name));
    if (open_.size() >= kMaxReferenceDepth) return Uncompilable("Its references are nested too deeply");

    const std::string cast = parts.size() == 3 ? ToLower(parts[2]) : "string";
    const auto* type = std::ranges::find(kCasts, cast, &std::pair<std::string_view, TypeKind>::first);
    if (type == std::end(kCasts)) {
      return Uncompilable(fmt::format("{} is not a type", cast))
          .Fix("use string, boolean, byte, short, int, long, float or double");
    }
    out_.regex += AddColumn(parts.size() > 1 ? parts[1] : "", type->second) ? "(" : "(?:";
    open_.push_back(name);
    TRY(Append(definition));
    open_.pop_back();
    out_.regex += ')';
    return {};
  }

  bool AddColumn(std::string_view field, TypeKind kind) {
    if (field.empty() || field == "UNWANTED") return false;
    std::string name(field);
    for (int& copy = copies_[ToLower(field)]; !names_.insert(ToLower(name)).second;) {
      name = fmt::format("{}_{}", field, ++copy + 1);
    }
    out_.columns.push_back({.name = std::move(name), .type = kind});
    out_.groups.push_back(++groups_);
    return true;
  }

  void AppendEscape(std::string_view& rest) {
    constexpr std::size_t kUnicodeEscapeSize = 6;
    if (rest.starts_with("\\Q")) {
      const std::string_view quoted = TakeThrough(rest, "\\E");
      out_.regex.append(quoted).append(quoted.ends_with("\\E") ? "" : "\\E");
    } else if (rest.starts_with("\\u") && rest.size() >= kUnicodeEscapeSize) {
      out_.regex += fmt::format("\\x{{{}}}", Take(rest, kUnicodeEscapeSize).substr(2));
    } else {
      const std::string_view escape = Take(rest, 2);
      out_.regex += escape;
      if (escape.find_first_of("123456789kgoCKN") != npos) out_.portable = false;
      if (escape.find_first_of("pPxgko") != npos && rest.starts_with('{')) out_.regex += TakeThrough(rest, "}");
    }
  }

  void AppendClass(std::string_view& rest) {
    out_.regex += Take(rest, rest.starts_with("[^") ? 2 : 1);
    if (rest.starts_with(']')) out_.regex += Take(rest, 1);
    while (!rest.empty() && !rest.starts_with(']')) {
      if (rest.starts_with('[') || rest.starts_with("&&")) out_.portable = false;
      if (rest.starts_with('\\')) {
        AppendEscape(rest);
      } else {
        out_.regex += rest.starts_with("[:") ? TakeThrough(rest, "]") : Take(rest, 1);
      }
    }
  }

  void AppendGroupOpening(std::string_view& rest) {
    const bool looks_behind = rest.starts_with("(?<=") || rest.starts_with("(?<!");
    if (!looks_behind && (rest.starts_with("(?<") || rest.starts_with("(?P<"))) {
      const std::string_view opening = TakeThrough(rest, ">");
      const std::size_t start = opening.find('<') + 1;
      const bool is_column = AddColumn(opening.substr(start, opening.size() - start - 1), TypeKind::kString);
      if (keep_groups_ && !is_column) ++groups_;
      out_.regex += keep_groups_ ? opening : is_column ? "(" : "(?:";
      return;
    }
    Take(rest, 1);
    const bool is_special = rest.starts_with('?') || rest.starts_with('*');
    if (rest.starts_with("?'") || (keep_groups_ && !is_special)) ++groups_;
    out_.regex += is_special || keep_groups_ ? "(" : "(?:";
    if (!is_special || looks_behind) return;
    const std::size_t after_flags = rest.find_first_not_of("ims-", 1);
    if (rest.starts_with('*') || after_flags == npos || !std::string_view(":=!>)").contains(rest[after_flags])) {
      out_.portable = false;
    }
  }

  bool keep_groups_;
  std::size_t groups_ = 0;  // That capture, so far.
  std::map<std::string_view, std::string_view> custom_;
  std::vector<std::string_view> open_;  // The references that are being expanded.
  std::set<std::string> names_;
  std::map<std::string, int> copies_;
  Expansion out_;
};

}  // namespace

Result<Expansion> ExpandGrok(std::string_view pattern, std::string_view custom_patterns) {
  Expansion expansion = TRY(Expander(custom_patterns, /*keep_groups=*/false).Expand(pattern));
  if (expansion.portable) return expansion;
  return Expander(custom_patterns, /*keep_groups=*/true).Expand(pattern);
}

}  // namespace limno::classify
