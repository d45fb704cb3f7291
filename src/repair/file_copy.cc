#include "repair/file_copy.h"

#include <condition_variable>
#include <mutex>

#include "base/digest.h"
#include "base/text.h"
#include "rows/cast.h"
#include "rows/source.h"

namespace limno::repair {
namespace {

// What became of one piece.
struct Converted {
  std::unique_ptr<rows::Batch> batch;
  RowCounts rows;
  std::string rejects;  // One JSON object a line.
  struct Reason {
    std::uint64_t first_place = 0;
    std::uint64_t rows = 0;
  };
  std::map<std::string, Reason, std::less<>> reasons;
  bool needs_nanoseconds = false;
};

// Several threads may work on one. Each reads a piece in its turn, converts it alone, and writes it in its turn.
class FileCopy {
 public:
  FileCopy(CopyJob& job, const CopyContext& context) : job_(job), context_(context) {}

  static Result<> Run(CopyJob& job, const CopyContext& context) {
    auto reader = rows::OpenReader(context.objects, job.file->source());
    const auto copy = std::make_shared<FileCopy>(job, context);
    if (!reader) return copy->GiveUp(reader.error());
    copy->reader_ = *std::move(reader);
    copy->writer_ = TRY(copy->OpenWriter());
    const std::uint64_t bytes = std::max(job.file->entry.object.size, crawl::Totals::Of(job.file->entry).record_bytes);
    const std::uint64_t workers = std::min<std::uint64_t>(bytes / rows::kPieceBytes + 1, context.cores);
    copy->workers_ = workers;
    for (std::uint64_t i = 1; i < workers; ++i) context.queue.Add([copy] { return copy->Work(); });
    return copy->Work();
  }

 private:
  Result<std::unique_ptr<rows::RowWriter>> OpenWriter() {
    auto object = TRY(context_.create(job_.url));
    const std::span<const schema::Field> columns = job_.dataset->row.type.children();
    return rows::OpenWriter(std::move(object), job_.encoding, columns);
  }

  // The last worker to leave closes the file.
  Result<> Work() {
    for (std::uint64_t turn = 0; const auto piece = Read(turn);) {
      Converted converted = Convert(*piece);
      std::unique_lock lock(writing_);
      turn_changed_.wait(lock, [&] { return pieces_written_ == turn; });
      if (written_) written_ = Write(converted);
      if (!written_ || needs_nanoseconds_) has_stopped_ = true;
      ++pieces_written_;
      turn_changed_.notify_all();
    }
    return --workers_ == 0 ? Close() : Result<>();
  }

  std::unique_ptr<rows::Piece> Read(std::uint64_t& turn) {
    const std::scoped_lock lock(reading_);
    if (has_stopped_) return nullptr;
    auto piece = context_.progress.Check().and_then([&] { return reader_->Next(); });
    if (!piece) read_error_ = piece.error();
    if (!piece || !*piece) has_stopped_ = true;
    turn = pieces_read_++;
    return std::move(piece).value_or(nullptr);
  }

  [[nodiscard]] Converted Convert(const rows::Piece& piece) const {
    Converted converted{.batch = writer_->NewBatch()};
    rows::Caster caster(job_.dataset->row, job_.file->contents->spellings, job_.encoding);
    piece.Visit([&](const rows::SourceRow& row) {
      ++converted.rows.in;
      if (const rows::Value* cast = row.value != nullptr ? caster.Cast(*row.value) : nullptr) {
        converted.batch->Append(*cast);
      } else {
        Reject(row, row.value != nullptr ? caster.reason() : row.fault, converted);
      }
    });
    converted.needs_nanoseconds = caster.needs_nanoseconds();
    return converted;
  }

  [[nodiscard]] std::string_view PlaceName() const {
    return job_.file->classification->self_describing ? "row" : "line";
  }

  void Reject(const rows::SourceRow& row, std::string_view reason, Converted& converted) const {
    std::string record(row.text);
    if (record.empty() && row.value != nullptr) rows::AppendAsJson(record, *row.value);
    Json reject = Json::Object{{"file", job_.file->url()}};
    reject.Set(PlaceName(), row.place);
    reject.Set("reason", reason);
    reject.Set("record", record);
    if (!IsValidUtf8(record)) reject.Set("record_base64", Base64(record));
    reject.DumpTo(converted.rejects);
    converted.rejects += '\n';
    ++converted.rows.rejected;
    ++converted.reasons.try_emplace(std::string(reason), row.place).first->second.rows;
  }

  Result<> Write(const Converted& converted) {
    needs_nanoseconds_ |= converted.needs_nanoseconds;
    if (needs_nanoseconds_) return {};
    TRY(writer_->Write(*converted.batch));
    rows_ += converted.rows;
    context_.rows_read += converted.rows.in;
    if (converted.rejects.empty()) return {};
    for (const auto& [reason, seen] : converted.reasons)
      reasons_.try_emplace(reason, seen.first_place).first->second.rows += seen.rows;
    if (!rejects_) rejects_ = TRY(context_.create(job_.rejects_url));
    return rejects_->Write(converted.rejects);
  }

  Result<> Close() {
    TRY(Result<>(written_));
    if (read_error_) return GiveUp(*read_error_);
    if (needs_nanoseconds_) {
      Discard();
      job_.encoding.nanoseconds = true;
      StartCopy(job_, context_);
      return {};
    }
    if (rejects_) TRY(rejects_->Commit());
    rows_.out = TRY(writer_->Finish());
    // A footer has its own count.
    if (job_.file->classification->self_describing) rows_.in = job_.file->entry.records;
    if (rows_.in != rows_.out + rows_.rejected) {
      return Fail(ErrorKind::kCorruptObject, "it has {}, but {} were written and {} rejected", Counted(rows_.in, "row"),
                  rows_.out, rows_.rejected)
          .About(job_.file->url())
          .Fix("do not use this copy; leave the file out with --exclude, and repair again");
    }
    job_.rows = rows_;
    for (const auto& [reason, seen] : reasons_) {
      job_.rejects.Add({.code = "rejected_rows",
                        .severity = Severity::kError,
                        .cause = reason,
                        .effect = "the copy lacks these rows; they are in the rejects files",
                        .remedy = "mend the rows, or choose a type that takes them with --type COLUMN=TYPE"},
                       fmt::format("{} ({}, first at {} {})", job_.file->url(), Counted(seen.rows, "row"), PlaceName(),
                                   seen.first_place));
    }
    ++context_.progress.opened;
    return {};
  }

  void Discard() {
    writer_.reset();
    rejects_.reset();
    context_.rows_read -= rows_.in;
  }

  Result<> GiveUp(Error error) {
    Discard();
    if (error.subject.empty()) error.subject = job_.file->url();
    if (!rows::IsAboutTheFile(error)) return std::unexpected(std::move(error));
    job_.failure = std::move(error);
    return {};
  }

  CopyJob& job_;
  const CopyContext& context_;
  std::atomic<std::uint64_t> workers_ = 0;
  std::atomic<bool> has_stopped_ = false;

  std::mutex reading_;
  std::unique_ptr<rows::RowReader> reader_;
  std::uint64_t pieces_read_ = 0;
  std::optional<Error> read_error_;

  std::mutex writing_;
  std::condition_variable turn_changed_;
  std::uint64_t pieces_written_ = 0;
  std::unique_ptr<rows::RowWriter> writer_;
  std::unique_ptr<objects::ObjectWriter> rejects_;
  Result<> written_;
  RowCounts rows_;
  decltype(Converted::reasons) reasons_;
  bool needs_nanoseconds_ = false;
};

}  // namespace

RowCounts& RowCounts::operator+=(const RowCounts& other) {
  in += other.in;
  out += other.out;
  rejected += other.rejected;
  return *this;
}

void StartCopy(CopyJob& job, const CopyContext& context) {
  context.queue.Add([&] { return FileCopy::Run(job, context); });
}

}  // namespace limno::repair
