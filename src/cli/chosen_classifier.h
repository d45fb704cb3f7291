#pragma once

#include <memory>

#include "classify/classifier.h"
#include "cli/catalog_option.h"
#include "crawl/settings.h"

namespace limno {

// For commands that classify files and write no tables: the catalog is opened only if classifiers are named from it.
Result<std::unique_ptr<Classifier>> ChosenClassifier(const CrawlSettings& settings, const CatalogOption& catalog);

}  // namespace limno
