#include "deploy/parameters.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/text.h"

namespace limno::deploy {
namespace {

// The constraint that the value breaks; empty if none.
std::string Violation(const TemplateNode& declared, const std::string& value) {
  const TemplateNode& allowed = declared["AllowedValues"];
  if (allowed && !std::ranges::contains(allowed.children, value, &TemplateNode::text)) return "AllowedValues";
  if (const TemplateNode& pattern = declared["AllowedPattern"]) {
    // A pattern that needs more than RE2 has goes unchecked.
    const RE2 compiled(pattern.text, RE2::Quiet);
    if (compiled.ok() && !RE2::FullMatch(value, compiled)) return "AllowedPattern";
  }
  const std::optional<double> number = ParseNumber<double>(value);
  if (declared["Type"].text.contains("Number") && !number) return "Type";
  const auto length = static_cast<double>(CountCodePoints(value));
  for (const auto& [name, amount] :
       {std::pair<std::string, std::optional<double>>("Length", length), {"Value", number}}) {
    if (!amount) continue;
    if (*amount < ParseNumber<double>(declared["Min" + name].text).value_or(*amount)) return "Min" + name;
    if (*amount > ParseNumber<double>(declared["Max" + name].text).value_or(*amount)) return "Max" + name;
  }
  return "";
}

// The value itself stays out of errors: it may be a password.
Result<Json> Checked(const TemplateNode& declared, const std::string& value) {
  const bool is_list = declared["Type"].text.contains("List");
  std::vector<std::string> items;
  for (const std::string_view item : is_list ? Split(value, ',') : std::vector<std::string_view>{value}) {
    items.emplace_back(is_list ? Trim(item) : item);
    if (const std::string broken = Violation(declared, items.back()); !broken.empty()) {
      return FailAt(declared[broken].line, "the value of the parameter {} does not meet its {}", declared.key, broken)
          .Fix(declared["ConstraintDescription"].text);
    }
  }
  return is_list ? Json(items) : Json(value);
}

}  // namespace

TemplateParameters::TemplateParameters(const TemplateNode& declarations, const Values& given, const Json& earlier)
    : declarations_(declarations), given_(given) {
  for (const auto& [name, value] : earlier.members()) earlier_.emplace(name, &value);
}

Result<Json> TemplateParameters::Use(const std::string& name, int line, bool is_secret) {
  const TemplateNode& declared = declarations_[name];
  if (is_secret || EqualsIgnoringCase(declared["NoEcho"].text, "true")) secrets_.insert(name);
  if (const auto known = checked_.find(name); known != checked_.end()) return known->second;
  const std::string remedy = fmt::format("add --parameter {}=VALUE", name);
  std::string value = declared["Default"].text;
  if (const auto given = given_.find(name); given != given_.end()) {
    value = used_[name] = given->second;
  } else if (const auto earlier = earlier_.find(name); earlier != earlier_.end()) {
    if (!earlier->second->is_string())
      return FailAt(line, "{} is a secret, so it was not remembered", name).Fix(remedy);
    value = used_[name] = earlier->second->text();
  } else if (!declared) {
    return Json();
  } else if (declared["Type"].text.starts_with("AWS::SSM::Parameter::Value")) {
    return FailAt(line, "the value of the parameter {} lies in AWS Systems Manager", name).Fix(remedy);
  } else if (declared["Default"].kind > TemplateNode::Kind::kScalar) {
    return FailAt(declared["Default"].line, "the Default of the parameter {} must be text", name)
        .Fix("write a list as a,b");
  } else if (!declared.places.contains("Default")) {
    return FailAt(line, "the parameter {} has no value", name).Fix(remedy);
  }
  Json checked = TRY(Checked(declared, value));
  return checked_[name] = std::move(checked);
}

Result<> TemplateParameters::CheckAllAreKnown() const {
  for (const auto& [name, value] : given_) {
    if (!declarations_[name] && !used_.contains(name)) {
      return Fail(ErrorKind::kInvalidInput, "the template has no use for a parameter {}", name)
          .Fix("check its spelling");
    }
  }
  return {};
}

Json TemplateParameters::ToRemember() const {
  Json::Object remembered;
  for (const auto& [name, value] : used_) remembered.emplace_back(name, IsSecret(name) ? Json(true) : Json(value));
  return remembered;
}

Result<> AddAssignment(std::string_view assignment, Values& values) {
  const std::size_t equals = assignment.find('=');
  if (equals == 0 || equals == std::string_view::npos) {
    return Fail(ErrorKind::kInvalidInput, "a parameter must be written as NAME=VALUE");
  }
  values[std::string(assignment.substr(0, equals))] = assignment.substr(equals + 1);
  return {};
}

Result<Values> ParseParameterFile(std::string_view text) {
  const TemplateNode document = TRY(ParseDocument(text));
  const TemplateNode& entries =
      document["Parameters"].kind == TemplateNode::Kind::kMap ? document["Parameters"] : document;
  if (entries.kind == TemplateNode::Kind::kScalar) return FailAt(entries.line, "parameters must be a list or a map");
  Values values;
  for (const TemplateNode& entry : entries.children) {
    if (entry["ParameterKey"]) {
      if (entry["ParameterValue"]) values[entry["ParameterKey"].text] = entry["ParameterValue"].text;
    } else if (entry.kind != TemplateNode::Kind::kScalar) {
      return FailAt(entry.line, "a parameter's value must be text");
    } else if (entries.kind == TemplateNode::Kind::kMap) {
      values[entry.key] = entry.text;
    } else {
      TRY(AddAssignment(entry.text, values));
    }
  }
  return values;
}

}  // namespace limno::deploy
