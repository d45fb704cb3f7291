#include "cli/chosen_classifier.h"

#include "classify/registry/classifiers.h"
#include "crawl/crawl.h"

namespace limno::cli {

Result<std::unique_ptr<classify::Classifier>> ChosenClassifier(const crawl::CrawlSettings& settings,
                                                               const CatalogOption& catalog) {
  if (settings.classifier_names.empty()) return classify::MakeClassifiers(settings.classifiers);
  return classify::MakeClassifiers(TRY(crawl::ClassifierDefinitions(*TRY(catalog.Open(IfMissing::kFail)), settings)));
}

}  // namespace limno::cli
