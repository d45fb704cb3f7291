#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "deploy/parameters.h"

namespace limno::deploy {

// Whether a map's member is an Fn::ForEach.
bool IsLoop(const TemplateNode& member);

// Turns parts of a template into JSON: conditions, mappings and intrinsic functions. Scalars become strings, and
// AWS::NoValue becomes null, which leaves lists and maps.
class Evaluator {
 public:
  // Gives a pseudo parameter, a resource's `Id` or `Id.Attribute`; or, for Fn::ImportValue, an export.
  struct Names {
    std::function<Result<Json>(const std::string& name, int line)> reference;
    std::function<Result<Json>(const std::string& name, int line)> import;
  };

  // `document` and `parameters` must outlive this.
  Evaluator(const TemplateNode& document, TemplateParameters& parameters, Names names)
      : document_(document), parameters_(parameters), names_(std::move(names)) {}

  Result<Json> Value(const TemplateNode& node);
  Result<std::string> Text(const TemplateNode& node);
  Result<bool> Condition(const TemplateNode& node);  // The node gives the condition's name.
  // The map with what its own loops make in their place. Deeper loops wait until their map is evaluated.
  Result<TemplateNode> Unrolled(const TemplateNode& map);

  // Runs `step` one level deeper. Chains of references are bounded as nesting is.
  Result<Json> Deeper(int line, const std::function<Result<Json>()>& step);

  // Rises whenever a secret goes into a value.
  [[nodiscard]] std::size_t secrets_used() const { return secrets_used_; }

 private:
  struct LoopItem {
    std::string identifier;
    std::string text;
  };

  Result<Json> Scalar(const TemplateNode& node);
  Result<Json> Collection(const TemplateNode& node);
  Result<Json> Call(const TemplateNode& call);
  Result<Json> Reference(const std::string& name, int line);
  Result<Json> Parameter(const std::string& name, int line, bool is_secret);
  Result<Json::Array> List(const TemplateNode& node);
  Result<bool> Truth(const TemplateNode& node);
  Result<std::string> WithDynamicReferences(std::string_view text, int line);
  Result<> Spend(std::size_t bytes, int line);
  Result<Json> Charged(Json value, int line);

  Result<> Unroll(const TemplateNode& map, TemplateNode& into);
  Result<> RunLoop(const TemplateNode& loop, TemplateNode& into);
  Result<TemplateNode> Substituted(const TemplateNode& node, const LoopItem& item);
  Result<std::string> Substituted(const std::string& text, const LoopItem& item, int line);

  Result<Json> Ref(const TemplateNode& call);
  Result<Json> GetAtt(const TemplateNode& call);
  Result<Json> Sub(const TemplateNode& call);
  Result<Json> JoinTexts(const TemplateNode& call);
  Result<Json> SplitText(const TemplateNode& call);
  Result<Json> Select(const TemplateNode& call);
  Result<Json> FindInMap(const TemplateNode& call);
  Result<Json> ImportValue(const TemplateNode& call);
  Result<Json> If(const TemplateNode& call);
  Result<Json> Equals(const TemplateNode& call);
  Result<Json> Logic(const TemplateNode& call);
  Result<Json> ToBase64(const TemplateNode& call);
  Result<Json> Length(const TemplateNode& call);
  Result<Json> ToJsonString(const TemplateNode& call);
  Result<Json> GetAzs(const TemplateNode& call);

  const TemplateNode& document_;
  TemplateParameters& parameters_;
  Names names_;
  std::map<std::string, std::optional<bool>> conditions_;  // Empty while it is being decided.
  std::size_t depth_ = 0;
  std::size_t bytes_ = 0;
  std::size_t secrets_used_ = 0;
  bool is_in_secret_ = false;
  bool keeps_types_ = false;
};

}  // namespace limno::deploy
