#pragma once

#include <archive.h>
#include <archive_entry.h>

#include <string>
#include <vector>

#include "base/handle.h"

namespace limno {

// Packs files with libarchive: `filter` is gzip, bzip2, zstd, lz4 or xz, or else zip.
inline std::string Pack(const std::string& filter, const std::vector<std::string>& files,
                        const std::string& folder = "") {
  std::size_t size = 4096;
  for (const std::string& file : files) size += 2 * file.size();
  std::string packed(size, '\0');
  const Handle<archive, archive_write_free> writer(archive_write_new());
  archive_write_set_format_by_name(writer.get(), filter == "zip" ? "zip" : "raw");
  if (filter != "zip") archive_write_add_filter_by_name(writer.get(), filter.c_str());
  if (filter == "gzip") archive_write_set_options(writer.get(), "gzip:!timestamp");
  archive_write_set_bytes_in_last_block(writer.get(), 1);
  archive_write_open_memory(writer.get(), packed.data(), packed.size(), &size);
  for (const std::string& file : files) {
    const Handle<archive_entry, archive_entry_free> entry(archive_entry_new());
    archive_entry_set_pathname(entry.get(), (folder + std::to_string(&file - files.data())).c_str());
    archive_entry_set_filetype(entry.get(), AE_IFREG);
    archive_write_header(writer.get(), entry.get());
    archive_write_data(writer.get(), file.data(), file.size());
  }
  archive_write_close(writer.get());
  packed.resize(size);
  return packed;
}

}  // namespace limno
