#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "base/result.h"

namespace limno {

// Owns a file descriptor; negative if there is none.
class FileDescriptor {
 public:
  explicit FileDescriptor(int descriptor = -1) : descriptor_(descriptor) {}
  FileDescriptor(FileDescriptor&& other) noexcept : descriptor_(other.release()) {}
  ~FileDescriptor();

  [[nodiscard]] int get() const { return descriptor_; }
  [[nodiscard]] bool is_open() const { return descriptor_ >= 0; }
  int release() { return std::exchange(descriptor_, -1); }

 private:
  int descriptor_;
};

// The error that errno stands for, with a remedy where one is usual.
Failure SystemError(std::string_view subject);

Result<std::string> ReadFile(const std::string& path);

// A file that appears whole, and durably, or not at all.
class NewFile {
 public:
  enum class IfExists : bool { kFail, kReplace };
  static constexpr int kOwnerOnly = 0600;
  static constexpr int kAnyone = 0666;
  // Starts its name until it is committed.
  static constexpr std::string_view kDraftPrefix = ".limno-";

  // Missing folders are created.
  static Result<NewFile> Create(const std::string& path, int mode = kAnyone);

  NewFile(NewFile&&) noexcept = default;
  ~NewFile();

  // Gives it to the owner of that file, if there is one and this process may, as root does.
  void TakeOwnerOf(const std::string& path);

  // Lets the group read it, if this process may give it to that group.
  void ShareWithGroup(std::uint32_t group);

  Result<> Write(std::string_view bytes);
  Result<> Commit(IfExists if_exists, bool waits_for_disk = true);

 private:
  NewFile(std::string path, std::string draft, FileDescriptor file)
      : path_(std::move(path)), draft_(std::move(draft)), file_(std::move(file)) {}

  std::string path_;
  std::string draft_;
  FileDescriptor file_;
};

Result<> WriteFile(const std::string& path, std::string_view bytes, NewFile::IfExists if_exists);

// Writes a file that only the owner of `model` can read, so that a command under sudo locks no service out.
Result<> WriteSecretFile(const std::string& path, std::string_view bytes, NewFile::IfExists if_exists,
                         const std::string& model);

}  // namespace limno
