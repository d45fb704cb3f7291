#pragma once

#include <set>
#include <string>

#include "crawl/describe/finding_list.h"

// Which findings call for a clean copy, and what becomes of them once there is one.
namespace limno::crawl {

// Whether engines fail on the source, or return wrong rows or values from it, where they would not from a copy.
bool MeansWrongRows(const Note& note);
// The same, or whether they may.
bool CallsForCopy(const Note& note);

// The finding as it stands for a table that is served from a copy; nothing if the copy's own findings replace it.
std::optional<Note> OnceCopied(Note note);

// `codes` are those that called for it.
Note Copied(const std::set<std::string>& codes);
Note CopySkipped(std::string cause, std::string remedy);
Note CopyNotUpdated(const Error& error);
Note ForeignFile();

}  // namespace limno::crawl
