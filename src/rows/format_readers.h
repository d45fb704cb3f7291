#pragma once

#include <memory>

#include "objects/content.h"
#include "rows/source.h"

// The readers that share a parser with their format's classifier. Each is given the file unread.
namespace limno::rows {

using OpenedReader = Result<std::unique_ptr<RowReader>>;

OpenedReader OpenAvroReader(std::unique_ptr<objects::Content> content, const Source& file);
OpenedReader OpenBsonReader(std::unique_ptr<objects::Content> content, const Source& file);
OpenedReader OpenIonReader(std::unique_ptr<objects::Content> content, const Source& file);
OpenedReader OpenLogReader(std::unique_ptr<objects::Content> content, const Source& file);
OpenedReader OpenSheetReader(std::unique_ptr<objects::Content> content, const Source& file);
OpenedReader OpenXmlReader(std::unique_ptr<objects::Content> content, const Source& file);

}  // namespace limno::rows
