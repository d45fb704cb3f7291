#include "deploy/template.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "deploy/evaluator.h"
#include "deploy/glue_resource.h"

namespace limno::deploy {
namespace {

constexpr std::size_t kMaxResources = 5000;  // CloudFormation takes 500.

class TemplateReader {
 public:
  TemplateReader(TemplateNode document, const TemplateContext& context)
      : document_(std::move(document)),
        context_(context),
        parameters_(document_["Parameters"], context.parameters, context.earlier_parameters),
        evaluator_(document_, parameters_,
                   {.reference = [this](const std::string& name, int line) { return Reference(name, line); },
                    .import = [this](const std::string& name, int line) { return Import(name, line); }}) {}

  Result<Blueprint> Run() && {
    TRY(UnrollSection("Conditions"));
    TRY(UnrollSection("Resources"));
    const TemplateNode& resources = document_["Resources"];
    if (resources.children.size() > kMaxResources)
      return FailAt(resources.line, "there are over {} resources", kMaxResources);
    for (const TemplateNode& resource : resources.children) TRY(Visit(resource, resource.line));
    if (const Result<> unrolled = UnrollSection("Outputs"); !unrolled)
      remarks_.insert("Loops in Outputs export nothing: " + unrolled.error().ToString());
    for (const TemplateNode& output : document_["Outputs"].children) AddExport(output);
    TRY(parameters_.CheckAllAreKnown());
    blueprint_.parameters = parameters_.ToRemember();
    blueprint_.remarks.assign(remarks_.begin(), remarks_.end());
    // By kind, since templates often name a database outright instead of referring to it.
    std::ranges::stable_sort(blueprint_.resources, {}, [](const GlueResource& one) { return one.entity.kind; });
    return std::move(blueprint_);
  }

 private:
  Result<> UnrollSection(const std::string& name) {
    const TemplateNode& section = document_[name];
    if (std::ranges::none_of(section.children, IsLoop)) return {};
    const std::size_t secrets = evaluator_.secrets_used();
    TemplateNode unrolled = TRY(evaluator_.Unrolled(section));
    // Its items would be printed and stored, as parts of names.
    if (secrets != evaluator_.secrets_used())
      return FailAt(section.line, "a loop in {} cannot run over a secret", name);
    document_.children[document_.places.at(name)] = std::move(unrolled);
    return {};
  }

  // Evaluates a resource once, after all that it refers to. Gives its Ref if it is Glue's, `true` if it is of another
  // type, and `false` if its condition leaves it out.
  Result<Json> Visit(const TemplateNode& resource, int from_line) {
    const auto [known, is_new] = visited_.try_emplace(resource.key);
    if (!is_new && !known->second) return FailAt(from_line, "the resource {} depends on itself", resource.key);
    if (!is_new) return known->second;
    Result<Json> made = evaluator_.Deeper(from_line, [&] { return Make(resource); });
    if (!made) return AboutResource(made.error(), resource.key, resource.line);
    return known->second = *std::move(made);
  }

  Result<Json> Make(const TemplateNode& resource) {
    if (resource.key.starts_with("Fn::")) {
      return FailAt(resource.line, "only Fn::ForEach::NAME is supported among the resources");
    }
    const std::string& type = resource["Type"].text;
    if (type.empty()) return FailAt(resource.line, "it has no Type");
    const std::optional<glue::EntityKind> kind = KindOfResourceType(type);
    if (!kind) {
      blueprint_.skipped.emplace(resource.key, type);
      return true;
    }
    TRY(CheckAttributes(resource));
    if (resource["Condition"] && !TRY(evaluator_.Condition(resource["Condition"]))) return false;
    TRY(VisitDependencies(resource["DependsOn"]));
    GlueResource made =
        TRY(ToGlueResource(*kind, resource, TRY(evaluator_.Value(resource["Properties"])), MadeUpName(resource, '_')));
    if (const Json id = made.entity.request.Take("CatalogId"); id && id != context_.account.id) {
      remarks_.insert(fmt::format("The CatalogId {} is ignored: all goes to this catalog.", id.text()));
    }
    made.is_retained = TRY(Retains(resource["DeletionPolicy"]));
    made.is_retained_if_replaced = TRY(Retains(resource["UpdateReplacePolicy"]));
    const auto [first, is_new] = ids_.try_emplace({*kind, made.entity.name()}, resource.key);
    if (!is_new) return FailAt(resource.line, "the resource {} makes {} too", first->second, made.entity.name());
    return RefOf(blueprint_.resources.emplace_back(std::move(made)).entity);
  }

  Result<> VisitDependencies(const TemplateNode& depends_on) {
    const Json ids = TRY(evaluator_.Value(depends_on));
    for (const std::string& id : ids.is_string() ? std::vector{ids.text()} : ids.texts()) {
      TRY(Visit(*TRY(Resource(id, depends_on.line)), depends_on.line));
    }
    return {};
  }

  // A misspelt DeletionPolicy would cost a table.
  static Result<> CheckAttributes(const TemplateNode& resource) {
    constexpr std::string_view kKnown[] = {"Type",         "Properties",    "Condition",      "DependsOn",
                                           "Metadata",     "Description",   "DeletionPolicy", "UpdateReplacePolicy",
                                           "UpdatePolicy", "CreationPolicy"};
    for (const TemplateNode& member : resource.children) {
      if (!std::ranges::contains(kKnown, member.key)) {
        return FailAt(member.line, "a resource has no {}", member.key).Fix("check its spelling and indentation");
      }
    }
    return CheckKeys(resource);
  }

  Result<bool> Retains(const TemplateNode& policy) {
    const std::string name = policy ? TRY(evaluator_.Text(policy)) : "Delete";
    if (name == "Delete" || name == "Retain" || name == "RetainExceptOnCreate") return name != "Delete";
    return FailAt(policy.line, "{} must be Delete or Retain", policy.key);
  }

  [[nodiscard]] std::string MadeUpName(const TemplateNode& resource, char joint) const {
    std::string name = ToLower(context_.stack + joint + resource.key);
    std::ranges::replace_if(name, [](char c) { return !IsLetter(c) && !IsDigit(c); }, joint);
    return name;
  }

  [[nodiscard]] Result<const TemplateNode*> Resource(const std::string& id, int line) const {
    if (const TemplateNode& resource = document_["Resources"][id]) return &resource;
    return Fail(ErrorKind::kNotFound, "there is no parameter or resource {}", id).About(fmt::format("line {}", line));
  }

  Result<Json> Reference(const std::string& name, int line) {
    if (name == "AWS::NoValue") return Json();
    if (name == "AWS::AccountId") return context_.account.id;
    if (name == "AWS::Region") return context_.account.region;
    if (name == "AWS::Partition") return "aws";
    if (name == "AWS::URLSuffix") return "amazonaws.com";
    if (name == "AWS::StackName") return context_.stack;
    if (name == "AWS::NotificationARNs") return Json::Array();
    if (name == "AWS::StackId") {
      return fmt::format("arn:aws:cloudformation:{}:{}:stack/{}/00000000-0000-0000-0000-000000000000",
                         context_.account.region, context_.account.id, context_.stack);
    }
    const std::size_t dot = name.find('.');
    const std::string attribute = dot == std::string::npos ? "" : name.substr(dot + 1);
    const TemplateNode& resource = *TRY(Resource(name.substr(0, dot), line));
    Json made = TRY(Visit(resource, line));
    if (made == false) return FailAt(line, "{} is left out by its condition", resource.key);
    if (!made.is_string()) return StandIn(resource, attribute, line);
    if (attribute.empty() || attribute == "Id" || attribute == "Name") return made;
    return FailAt(line, "{} has no attribute {}", resource.key, attribute);
  }

  // For a resource that is skipped: its name if the template has one, and what follows from the name.
  Result<Json> StandIn(const TemplateNode& resource, const std::string& attribute, int line) {
    const std::string& type = resource["Type"].text;
    const TemplateNode& properties = resource["Properties"];
    const TemplateNode& own = properties[type.substr(type.rfind(':') + 1) + "Name"];
    const Json given = TRY(parameters_.Use(resource.key, line, false));
    const Json named = given ? given : TRY(evaluator_.Value(own ? own : properties["Name"]));
    const std::string name = named.is_string() ? named.text() : MadeUpName(resource, '-');
    const auto made_up = [&](const std::string& what, const std::string& value) {
      remarks_.insert(fmt::format("{0} is made up as {1}; give the real one with --parameter {0}=VALUE.", what, value));
      return value;
    };
    // Limno stores a crawler's role and does not use it.
    if (type == "AWS::IAM::Role") {
      return attribute == "Arn" ? fmt::format("arn:aws:iam::{}:role/{}", context_.account.id, name) : name;
    }
    const bool is_bucket_arn = type == "AWS::S3::Bucket" && attribute == "Arn";
    if (!attribute.empty() && !is_bucket_arn)
      return made_up(resource.key + '.' + attribute, name + '-' + ToLower(attribute));
    return (is_bucket_arn ? "arn:aws:s3:::" : "") + (named.is_string() ? name : made_up(resource.key, name));
  }

  [[nodiscard]] Result<Json> Import(const std::string& name, int line) const {
    if (const auto found = context_.exports.find(name); found != context_.exports.end()) return found->second;
    return FailAt(line, "no stack of this catalog exports {}", name)
        .Fix(fmt::format("deploy that stack first, or add --parameter {}=VALUE", name));
  }

  // Most outputs are about skipped resources, so one that cannot be evaluated rightly is passed over.
  void AddExport(const TemplateNode& output) {
    if (!output["Export"] || (output["Condition"] && !evaluator_.Condition(output["Condition"]).value_or(false)))
      return;
    const std::size_t secrets = evaluator_.secrets_used();
    std::set<std::string> remarks = std::exchange(remarks_, {});
    const Result<std::string> name = evaluator_.Text(output["Export"]["Name"]);
    const Result<std::string> value = evaluator_.Text(output["Value"]);
    if (name && value && remarks_.empty() && secrets == evaluator_.secrets_used()) blueprint_.exports[*name] = *value;
    remarks_ = std::move(remarks);
  }

  TemplateNode document_;
  const TemplateContext& context_;
  TemplateParameters parameters_;
  Evaluator evaluator_;
  std::map<std::string, Json> visited_;  // Null while it is being evaluated.
  std::map<std::pair<glue::EntityKind, std::string>, std::string> ids_;
  std::set<std::string> remarks_;
  Blueprint blueprint_;
};

}  // namespace

Failure AboutResource(const Error& error, std::string_view id, int line) {
  if (error.subject.contains(", resource ")) return Failure(error);
  Error located = error;
  const bool has_line = error.subject.starts_with("line ");
  if (!has_line && !error.subject.empty()) located.cause = error.subject + ": " + error.cause;
  return Failure(located).About(
      fmt::format("{}, resource {}", has_line ? error.subject : fmt::format("line {}", line), id));
}

Result<Blueprint> EvaluateTemplate(std::string_view text, const TemplateContext& context) {
  TemplateNode document = TRY(ParseDocument(text));
  const TemplateNode& resources = document["Resources"];
  if (resources.kind != TemplateNode::Kind::kMap) {
    return FailAt(std::max(resources.line, 1), "a CloudFormation template needs a map of Resources");
  }
  TRY(CheckKeys(document));
  for (const std::string_view section : {"Resources", "Parameters", "Conditions"}) TRY(CheckKeys(document[section]));
  return TemplateReader(std::move(document), context).Run();
}

}  // namespace limno::deploy
