#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "base/json.h"
#include "deploy/document.h"

namespace limno::deploy {

using Values = std::map<std::string, std::string, std::less<>>;

// The values that come from outside a template: its parameters, and stand-ins for what only AWS would know.
class TemplateParameters {
 public:
  // `earlier` is what ToRemember gave when the stack was last deployed. The arguments must outlive this.
  TemplateParameters(const TemplateNode& declarations, const Values& given, const Json& earlier);

  // The value that was given, now or earlier, or the default; null if the name is neither given nor declared.
  // `is_secret` says that it is wanted for a place where passwords go.
  Result<Json> Use(const std::string& name, int line, bool is_secret);
  [[nodiscard]] bool IsSecret(const std::string& name) const { return secrets_.contains(name); }

  // A given name that is neither declared nor used is a slip.
  [[nodiscard]] Result<> CheckAllAreKnown() const;

  // The given values that were used. Of a secret only the fact is kept, as `true`.
  [[nodiscard]] Json ToRemember() const;

 private:
  const TemplateNode& declarations_;
  const Values& given_;
  std::map<std::string_view, const Json*> earlier_;
  Values used_;
  std::set<std::string> secrets_;
  std::map<std::string, Json> checked_;
};

// A file as the AWS CLI takes it: a list of {ParameterKey, ParameterValue} or of "K=V", or a map.
Result<Values> ParseParameterFile(std::string_view text);
Result<> AddAssignment(std::string_view assignment, Values& values);

}  // namespace limno::deploy
