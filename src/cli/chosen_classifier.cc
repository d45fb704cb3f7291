#include "cli/chosen_classifier.h"

#include "classify/registry/classifiers.h"
#include "crawl/crawl.h"

namespace limno {

Result<std::unique_ptr<Classifier>> ChosenClassifier(const CrawlSettings& settings, const CatalogOption& catalog) {
  if (settings.classifier_names.empty()) return MakeClassifiers(settings.classifiers);
  return MakeClassifiers(TRY(ClassifierDefinitions(*TRY(catalog.Open(IfMissing::kFail)), settings)));
}

}  // namespace limno
