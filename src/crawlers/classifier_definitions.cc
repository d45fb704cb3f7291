#include "crawlers/classifier_definitions.h"

#include "catalog/definitions.h"
#include "classify/registry/classifiers.h"
#include "glue/replies.h"

namespace limno::crawlers {
namespace {

catalog::Definitions<Json> Classifiers(catalog::Session& session) {
  return {session.store, catalog::DefinitionKind::kClassifier};
}

// A bad definition is refused when it is given, not when a crawl meets it.
Result<> Check(const Json& definition) {
  const auto made = classify::MakeCustomClassifier(definition);
  if (made) return {};
  Error error = made.error();
  error.kind = ErrorKind::kInvalidInput;
  return std::unexpected(std::move(error));
}

}  // namespace

Result<Json> CreateClassifier(catalog::Session& session, Json& request) {
  TRY(Check(request));
  Json& classifier = request.MutableMembers().front().second;
  classifier.Set("CreationTime", session.seconds());
  classifier.Set("LastUpdated", session.seconds());
  classifier.Set("Version", 1);
  TRY(Classifiers(session).Create(classifier["Name"].text(), request));
  return glue::Done();
}

Result<Json> GetClassifier(catalog::Session& session, Json& request) {
  return glue::Reply("Classifier", TRY(Classifiers(session).Get(request["Name"].text())));
}

Result<Json> GetClassifiers(catalog::Session& session, Json& request) {
  constexpr std::int64_t kDefaultPageSize = 1000;
  const catalog::PageRequest page = TRY(glue::PageRequestOf(request, kDefaultPageSize));
  const auto as_it_is = [](Json definition) { return std::optional(std::move(definition)); };
  return glue::PageReply("Classifiers", TRY(Classifiers(session).List<Json>(page, as_it_is)));
}

// Members that the request leaves out keep their values.
Result<Json> UpdateClassifier(catalog::Session& session, Json& request) {
  if (request.members().size() != 1) TRY(Check(request));
  const auto& [kind, changes] = request.members().front();
  const std::string& name = changes["Name"].text();
  Json definition = TRY(Classifiers(session).Get(name));
  Json* classifier = definition.Find(kind);
  if (classifier == nullptr) return Fail(ErrorKind::kInvalidInput, "The classifier {} is not a {}", name, kind);
  for (const auto& [member, value] : changes.members()) classifier->Set(member, value);
  classifier->Set("LastUpdated", session.seconds());
  classifier->Set("Version", (*classifier)["Version"].integer() + 1);
  TRY(Check(definition));
  TRY(Classifiers(session).Put(name, definition));
  return glue::Done();
}

Result<Json> DeleteClassifier(catalog::Session& session, Json& request) {
  TRY(Classifiers(session).Delete(request["Name"].text()));
  return glue::Done();
}

}  // namespace limno::crawlers
