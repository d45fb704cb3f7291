#include "classify/xlsx/zip_archive.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <cstdio>
#include <optional>

#include "base/handle.h"
#include "base/text.h"
#include "classify/xlsx/errors.h"

namespace limno::classify::xlsx {
namespace {

// Sheets pack to about a tenth, and the most regular ones to a fiftieth.
constexpr std::uint64_t kMaxRatio = 200;
constexpr std::uint64_t kFreeUnpackedBytes = 16 << 20;
constexpr std::size_t kMaxMembers = 10'000;

// Most workbooks are fetched in one request.
constexpr std::uint64_t kBlockBytes = 4 << 20;
constexpr std::size_t kBytesHandedOver = 16 << 10;

}  // namespace

// Goes through the members in order, and reads the one at which it stands from its start to its end.
class ZipArchive::Cursor final : public objects::ObjectReader {
 public:
  explicit Cursor(ZipArchive& zip) : zip_(zip) {}

  Result<> Start() {
    archive_read_support_format_zip_seekable(archive_.get());
    archive_read_set_callback_data(archive_.get(), this);
    archive_read_set_read_callback(archive_.get(), Supply);
    archive_read_set_seek_callback(archive_.get(), Seek);
    if (archive_read_open1(archive_.get()) != ARCHIVE_OK) return LastError();
    return {};
  }

  // False behind the last.
  Result<bool> NextMember() {
    const int status = archive_read_next_header(archive_.get(), &entry_);
    if (status < ARCHIVE_WARN) return LastError();
    return status != ARCHIVE_EOF;
  }

  [[nodiscard]] std::string path() const {
    const char* path = archive_entry_pathname(entry_);
    return path == nullptr ? "" : ToLower(path);
  }
  [[nodiscard]] std::uint64_t size() const { return std::max<la_int64_t>(archive_entry_size(entry_), 0); }

  Result<> ReadAt(std::uint64_t offset, std::span<char> out) override {
    if (offset != unpacked_) return Fail(ErrorKind::kUnsupported, "a member of a ZIP archive is read only in order");
    unpacked_ += out.size();
    while (!out.empty()) {
      const la_ssize_t count = archive_read_data(archive_.get(), out.data(), out.size());
      if (count <= 0) return LastError();
      out = out.subspan(count);
    }
    // The checksum is compared when the member's end is met.
    char beyond = 0;
    if (unpacked_ == size() && archive_read_data(archive_.get(), &beyond, 1) != 0) return LastError();
    return {};
  }

  [[nodiscard]] std::size_t cheap_read_size() const override { return kBytesHandedOver; }

 private:
  static la_ssize_t Supply(archive* /*unused*/, void* context, const void** bytes) {
    Cursor& self = *static_cast<Cursor*>(context);
    const Result<std::string_view> next = self.zip_.BytesAt(self.position_);
    if (!next) {
      self.read_error_ = next.error();
      return ARCHIVE_FATAL;
    }
    self.supplied_ = next->substr(0, kBytesHandedOver);
    self.position_ += self.supplied_.size();
    *bytes = self.supplied_.data();
    return std::ssize(self.supplied_);
  }

  static la_int64_t Seek(archive* /*unused*/, void* context, la_int64_t offset, int whence) {
    Cursor& self = *static_cast<Cursor*>(context);
    const std::uint64_t size = self.zip_.file_.stored_size();
    const std::uint64_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? self.position_ : size;
    self.position_ = std::min(base + offset, size);
    return static_cast<la_int64_t>(self.position_);
  }

  [[nodiscard]] Failure LastError() const {
    if (read_error_) return Failure(*read_error_);
    const char* message = archive_error_string(archive_.get());
    return DamagedWorkbook(message == nullptr ? "a part of it is not of its stated size" : Printable(Trim(message)));
  }

  ZipArchive& zip_;
  std::uint64_t position_ = 0;
  std::uint64_t unpacked_ = 0;
  std::string supplied_;
  std::optional<Error> read_error_;
  Handle<archive, archive_read_free> archive_{archive_read_new()};
  archive_entry* entry_ = nullptr;
};

Result<std::unique_ptr<ZipArchive>> ZipArchive::Open(objects::Content& file) {
  std::unique_ptr<ZipArchive> zip(new ZipArchive(file));
  Cursor cursor(*zip);
  TRY(cursor.Start());
  for (std::size_t members = 1; TRY(cursor.NextMember()); ++members) {
    if (members > kMaxMembers)
      return WorkbookPastLimit(fmt::format("has more than {} parts", WithThousands(kMaxMembers)));
    zip->paths_.insert(cursor.path());
  }
  return zip;
}

bool ZipArchive::Has(std::string_view path) const { return paths_.contains(ToLower(path)); }

Result<std::unique_ptr<objects::Content>> ZipArchive::OpenMember(std::string_view path) {
  const std::string wanted = ToLower(path);
  auto cursor = std::make_unique<Cursor>(*this);
  TRY(cursor->Start());
  do {
    if (!TRY(cursor->NextMember())) return DamagedWorkbook(fmt::format("it lacks {}", Printable(Truncate(path, 100))));
  } while (cursor->path() != wanted);

  const std::uint64_t size = cursor->size();
  unpacked_size_ += size;
  if (unpacked_size_ > kFreeUnpackedBytes + kMaxRatio * file_.stored_size()) {
    return WorkbookPastLimit(fmt::format("unpacks to more than {} times its size", kMaxRatio));
  }
  return std::make_unique<objects::Content>(wanted, size, std::move(cursor));
}

Result<std::string_view> ZipArchive::BytesAt(std::uint64_t offset) {
  if (offset >= file_.stored_size()) return "";
  const std::uint64_t start = offset - offset % kBlockBytes;
  if (block_.empty() || start != block_start_) {
    std::string block(std::min(kBlockBytes, file_.stored_size() - start), '\0');
    TRY(file_.reader().ReadAt(start, block));
    block_ = std::move(block);
    block_start_ = start;
  }
  return std::string_view(block_).substr(offset - start);
}

}  // namespace limno::classify::xlsx
