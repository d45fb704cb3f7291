#pragma once

#include <memory>

#include "classify/classifier.h"
#include "cli/catalog_option.h"
#include "crawl/settings.h"

namespace limno::cli {

// For commands that classify files and write no tables: the catalog is opened only if classifiers are named from it.
Result<std::unique_ptr<classify::Classifier>> ChosenClassifier(const crawl::CrawlSettings& settings,
                                                               const CatalogOption& catalog);

}  // namespace limno::cli
