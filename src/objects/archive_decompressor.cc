// bzip2, zstd, LZ4 frames, xz and ZIP, through libarchive.

#include <archive.h>
#include <archive_entry.h>

#include <optional>

#include "base/handle.h"
#include "objects/decompressors.h"

namespace limno::objects {
namespace {

// Excel's and LibreOffice's files are ZIP archives, which start with one of these.
bool IsPartOfOfficeFile(std::string_view path) {
  return path == "[Content_Types].xml" || path == "mimetype" || path.starts_with("_rels/") ||
         path.starts_with("docProps/") ||
         (path.starts_with("xl/") && (path.ends_with(".xml") || path.ends_with(".rels")));
}

class ArchiveDecompressor final : public Decompressor {
 public:
  ArchiveDecompressor(Compression compression, PackedInput& input) : compression_(compression), input_(input) {}

  Result<std::size_t> Read(std::span<char> out) override {
    if (!archive_) TRY(Open());
    if (done_) return 0;
    const la_ssize_t size = archive_read_data(archive_.get(), out.data(), out.size());
    if (size < 0) return LastError();
    done_ = size == 0;
    if (done_ && compression_ == Compression::kZip && TRY(NextFile())) return NotOneFile();
    return static_cast<std::size_t>(size);
  }

 private:
  Result<> Open() {
    archive_.reset(archive_read_new());
    if (compression_ == Compression::kZip) {
      archive_read_support_format_zip_streamable(archive_.get());
    } else {
      archive_read_support_format_raw(archive_.get());
      archive_read_support_format_empty(archive_.get());
    }
    if (compression_ == Compression::kBzip2) archive_read_support_filter_bzip2(archive_.get());
    if (compression_ == Compression::kZstd) archive_read_support_filter_zstd(archive_.get());
    if (compression_ == Compression::kLz4Frame) archive_read_support_filter_lz4(archive_.get());
    if (compression_ == Compression::kXz) archive_read_support_filter_xz(archive_.get());
    if (archive_read_open(archive_.get(), this, nullptr, &Supply, nullptr) != ARCHIVE_OK) return LastError();
    if (compression_ != Compression::kZip && archive_filter_count(archive_.get()) < 2) {
      return DamagedStream(compression_, "its header is not valid");
    }
    done_ = !TRY(NextFile());
    return {};
  }

  // Passes over folders and the resource forks that macOS adds.
  Result<bool> NextFile() {
    for (archive_entry* entry = nullptr;;) {
      const int status = archive_read_next_header(archive_.get(), &entry);
      if (status == ARCHIVE_EOF) return false;
      if (status < ARCHIVE_WARN) return LastError();
      const char* path = archive_entry_pathname(entry);
      if (archive_entry_filetype(entry) == AE_IFDIR) continue;
      if (path == nullptr) return true;
      if (IsPartOfOfficeFile(path)) {
        return Fail(ErrorKind::kUnsupported, "this is an office document, of which only .xlsx spreadsheets are read")
            .Fix("save it as .xlsx or CSV, or exclude the file");
      }
      if (!std::string_view(path).starts_with("__MACOSX/")) return true;
    }
  }

  static la_ssize_t Supply(archive* /*unused*/, void* context, const void** bytes) {
    auto& self = *static_cast<ArchiveDecompressor*>(context);
    const auto next = self.input_.Next();
    if (!next) {
      self.input_error_ = next.error();
      return -1;
    }
    *bytes = next->data();
    return static_cast<la_ssize_t>(next->size());
  }

  [[nodiscard]] Failure LastError() const {
    if (input_error_) return Failure(*input_error_);
    const char* message = archive_error_string(archive_.get());
    return DamagedStream(compression_, message == nullptr ? "it does not unpack" : message);
  }

  static Failure NotOneFile() {
    return Fail(ErrorKind::kUnsupported, "this ZIP archive holds more than one file").Fix("unpack it, or exclude it");
  }

  Compression compression_;
  PackedInput& input_;
  std::optional<Error> input_error_;
  Handle<archive, archive_read_free> archive_;
  bool done_ = false;
};

}  // namespace

std::unique_ptr<Decompressor> MakeArchiveDecompressor(Compression compression, PackedInput& input) {
  return std::make_unique<ArchiveDecompressor>(compression, input);
}

}  // namespace limno::objects
