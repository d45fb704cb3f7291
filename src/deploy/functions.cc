// The intrinsic functions. `call` is the member whose key names the function, so its children are the arguments.

#include <algorithm>
#include <utility>

#include "base/digest.h"
#include "base/text.h"
#include "deploy/evaluator.h"

namespace limno::deploy {

Result<Json> Evaluator::Call(const TemplateNode& call) {
  struct Function {
    std::string_view name;
    Result<Json> (Evaluator::*run)(const TemplateNode&);
    std::size_t least = 0;  // Of arguments, if they must be a list.
    std::size_t most = least;
  };
  static constexpr Function kFunctions[] = {{"Ref", &Evaluator::Ref},
                                            {"Fn::GetAtt", &Evaluator::GetAtt},
                                            {"Fn::Sub", &Evaluator::Sub},
                                            {"Fn::Join", &Evaluator::JoinTexts, 2},
                                            {"Fn::Split", &Evaluator::SplitText, 2},
                                            {"Fn::Select", &Evaluator::Select, 2},
                                            {"Fn::FindInMap", &Evaluator::FindInMap, 3, 4},
                                            {"Fn::ImportValue", &Evaluator::ImportValue},
                                            {"Fn::If", &Evaluator::If, 3},
                                            {"Fn::Equals", &Evaluator::Equals, 2},
                                            {"Fn::Not", &Evaluator::Logic, 1},
                                            {"Fn::And", &Evaluator::Logic, 1, 10},
                                            {"Fn::Or", &Evaluator::Logic, 1, 10},
                                            {"Fn::Base64", &Evaluator::ToBase64},
                                            {"Fn::Length", &Evaluator::Length},
                                            {"Fn::ToJsonString", &Evaluator::ToJsonString},
                                            {"Fn::GetAZs", &Evaluator::GetAzs}};
  const auto* function = std::ranges::find(kFunctions, call.key, &Function::name);
  if (function == std::end(kFunctions)) return FailAt(call.line, "the function {} is not supported", call.key);
  const std::size_t count = call.kind == TemplateNode::Kind::kList ? call.children.size() : 0;
  if (function->least > 0 && (count < function->least || count > function->most)) {
    return FailAt(call.line, "{} takes a list of {}", call.key,
                  function->least == function->most ? Counted(function->least, "value")
                                                    : fmt::format("{} to {} values", function->least, function->most));
  }
  return (this->*function->run)(call);
}

Result<Json> Evaluator::Ref(const TemplateNode& call) { return Reference(TRY(Text(call)), call.line); }

Result<Json> Evaluator::GetAtt(const TemplateNode& call) {
  const Json path = TRY(Value(call));
  const std::string name = path.is_array() ? Join(path.texts(), ".") : path.text();
  if (!name.contains('.')) return FailAt(call.line, "Fn::GetAtt takes a resource and an attribute");
  return Reference(name, call.line);
}

Result<Json> Evaluator::Sub(const TemplateNode& call) {
  const bool is_list = call.kind == TemplateNode::Kind::kList;
  if (is_list && (call.children.empty() || call.children.size() > 2)) {
    return FailAt(call.line, "Fn::Sub takes a text, or a list of a text and a map");
  }
  const TemplateNode& pattern = is_list ? call.children.front() : call;
  const TemplateNode& variables = is_list ? call.children.back() : pattern[""];
  // Dynamic references wait until the variables in them are filled in.
  const std::string text = pattern.kind == TemplateNode::Kind::kScalar ? pattern.text : TRY(Text(pattern));
  TRY(Spend(text.size(), call.line));
  std::string result;
  std::string_view rest = text;
  for (std::size_t start = 0, end = 0; start = rest.find("${"), (end = rest.find('}', start)) != std::string::npos;) {
    const std::string name(Trim(rest.substr(start + 2, end - start - 2)));
    result += rest.substr(0, start);
    rest.remove_prefix(end + 1);
    if (name.starts_with('!')) {
      result += "${" + name.substr(1) + '}';
      continue;
    }
    Result<Json> value = variables[name] ? Value(variables[name]) : Reference(name, call.line);
    if (!value && value.error().kind == ErrorKind::kNotFound) {
      value.error().remedy = fmt::format("to keep ${{{0}}} as it is, write ${{!{0}}}", name);
    }
    const Json piece = TRY(Charged(TRY(std::move(value)), call.line));
    if (piece.is_array() || piece.is_object()) return FailAt(call.line, "${{{}}} is not text", name);
    result += piece.is_raw() ? piece.Dump() : piece.text();
  }
  return TRY(WithDynamicReferences(result.append(rest), call.line));
}

Result<Json> Evaluator::JoinTexts(const TemplateNode& call) {
  const std::string separator = TRY(Text(call.children[0]));
  std::vector<std::string> texts;
  for (const Json& item : TRY(List(call.children[1]))) {
    if (item.is_array() || item.is_object()) return FailAt(call.line, "Fn::Join joins only texts");
    TRY(Spend(separator.size(), call.line));
    texts.push_back(item.is_string() ? item.text() : item.Dump());
  }
  return TRY(WithDynamicReferences(Join(texts, separator), call.line));
}

Result<Json> Evaluator::SplitText(const TemplateNode& call) {
  const std::string separator = TRY(Text(call.children[0]));
  const std::string text = TRY(Text(call.children[1]));
  if (separator.empty()) return FailAt(call.line, "Fn::Split needs a separator");
  Json::Array pieces;
  for (std::size_t start = 0, end = 0; end != std::string::npos; start = end + separator.size()) {
    TRY(Spend(0, call.line));
    end = text.find(separator, start);
    pieces.emplace_back(text.substr(start, end - start));
  }
  return pieces;
}

Result<Json> Evaluator::Select(const TemplateNode& call) {
  const auto index = ParseNumber<std::size_t>(TRY(Text(call.children[0])));
  // Only the chosen item is evaluated, and AWS::NoValue keeps its place.
  const TemplateNode& list = call.children[1];
  const bool is_written_out = list.kind == TemplateNode::Kind::kList;
  Json::Array items = is_written_out ? Json::Array() : TRY(List(list));
  const std::size_t size = is_written_out ? list.children.size() : items.size();
  if (!index || *index >= size)
    return FailAt(call.line, "Fn::Select's index is not within its {}", Counted(size, "item"));
  return is_written_out ? Value(list.children[*index]) : std::move(items[*index]);
}

Result<Json> Evaluator::FindInMap(const TemplateNode& call) {
  const TemplateNode* found = &document_["Mappings"];
  for (const TemplateNode& argument : std::span(call.children).first(3)) {
    const std::size_t secrets = secrets_used_;
    const std::string key = TRY(Text(argument));
    const TemplateNode& next = (*found)[key];
    if (!next && call.children.size() == 4) return Value(call.children.back()["DefaultValue"]);
    if (!next) {
      return FailAt(call.line, "there is no {} in {}", secrets == secrets_used_ ? key : "such key",
                    *found ? found->key : "Mappings");
    }
    found = &next;
  }
  return Value(*found);
}

Result<Json> Evaluator::ImportValue(const TemplateNode& call) {
  const std::string name = TRY(Text(call));
  if (Json given = TRY(Parameter(name, call.line, false))) return given;
  return names_.import(name, call.line);
}

Result<Json> Evaluator::If(const TemplateNode& call) {
  return Value(call.children[TRY(Condition(call.children[0])) ? 1 : 2]);
}

Result<Json> Evaluator::Equals(const TemplateNode& call) {
  const bool kept_types = std::exchange(keeps_types_, false);
  const Result<Json> left = Value(call.children[0]);
  const Result<Json> right = Value(call.children[1]);
  keeps_types_ = kept_types;
  if (!left || !right) return left ? right : left;
  return left->Dump() == right->Dump();
}

Result<Json> Evaluator::Logic(const TemplateNode& call) {
  std::size_t true_ones = 0;
  for (const TemplateNode& operand : call.children) true_ones += TRY(Truth(operand)) ? 1 : 0;
  if (call.key == "Fn::And") return true_ones == call.children.size();
  return (true_ones > 0) == (call.key == "Fn::Or");
}

Result<Json> Evaluator::ToBase64(const TemplateNode& call) { return Base64(TRY(Text(call))); }

Result<Json> Evaluator::Length(const TemplateNode& call) { return std::to_string(TRY(List(call)).size()); }

Result<Json> Evaluator::ToJsonString(const TemplateNode& call) {
  const bool kept_types = std::exchange(keeps_types_, true);
  Result<Json> value = Value(call);
  keeps_types_ = kept_types;
  return TRY(std::move(value)).Dump();
}

Result<Json> Evaluator::GetAzs(const TemplateNode& call) {
  std::string region = call ? TRY(Text(call)) : "";
  if (region.empty()) region = TRY(Reference("AWS::Region", call.line)).text();
  return std::vector{region + 'a', region + 'b', region + 'c'};
}

}  // namespace limno::deploy
