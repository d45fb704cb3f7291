#include "base/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <filesystem>
#include <tuple>

#include "base/digest.h"

namespace limno {

FileDescriptor::~FileDescriptor() {
  if (is_open()) close(descriptor_);
}

Failure SystemError(std::string_view subject) {
  const int number = errno;
  const auto fail = [&](ErrorKind kind, std::string_view remedy) {
    return Fail(kind, "{}", std::generic_category().message(number)).About(subject).Fix(remedy);
  };
  switch (number) {
    case ENOENT:
    case ENOTDIR:
    case ELOOP:
      return fail(ErrorKind::kNotFound, "check the path, and that its disk is mounted");
    case EACCES:
    case EPERM:
    case EROFS:
      return fail(ErrorKind::kAccessDenied, "give this user access to it");
    case EEXIST:
      return fail(ErrorKind::kAlreadyExists, "choose another name");
    case EISDIR:
    case ENAMETOOLONG:
      return fail(ErrorKind::kInvalidInput, "check the path");
    default:
      return fail(ErrorKind::kUnavailable, number == ENOSPC ? "free some space" : "");
  }
}

Result<std::string> ReadFile(const std::string& path) {
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.is_open()) return SystemError(path);
  std::string bytes;
  for (std::array<char, 16384> buffer{};;) {
    const ssize_t size = read(file.get(), buffer.data(), buffer.size());
    if (size < 0) return SystemError(path);
    if (size == 0) return bytes;
    bytes.append(buffer.data(), static_cast<std::size_t>(size));
  }
}

Result<NewFile> NewFile::Create(const std::string& path, int mode) {
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  std::error_code reported_by_open;
  std::filesystem::create_directories(folder, reported_by_open);
  // Engines and crawls pass over names that start with a dot.
  std::string draft = folder / (std::string(kDraftPrefix) + Hex(RandomBytes(8)));
  FileDescriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  if (!file.is_open()) return SystemError(path);
  return NewFile(path, std::move(draft), std::move(file));
}

NewFile::~NewFile() {
  if (file_.is_open()) unlink(draft_.c_str());
}

void NewFile::TakeOwnerOf(const std::string& path) {
  struct stat model{};
  if (stat(path.c_str(), &model) == 0) std::ignore = fchown(file_.get(), model.st_uid, model.st_gid);
}

void NewFile::ShareWithGroup(std::uint32_t group) {
  if (fchown(file_.get(), -1, group) == 0) std::ignore = fchmod(file_.get(), kOwnerOnly | S_IRGRP);
}

Result<> NewFile::Write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t size = write(file_.get(), bytes.data(), bytes.size());
    if (size < 0) return SystemError(path_);
    bytes.remove_prefix(static_cast<std::size_t>(size));
  }
  return {};
}

Result<> NewFile::Commit(IfExists if_exists, bool waits_for_disk) {
  const auto publish = if_exists == IfExists::kReplace ? rename : link;
  if (waits_for_disk && fsync(file_.get()) != 0) return SystemError(path_);
  if (publish(draft_.c_str(), path_.c_str()) != 0) return SystemError(path_);
  if (!waits_for_disk) return {};
  const FileDescriptor folder(open((std::filesystem::path(path_).parent_path() / ".").c_str(), O_RDONLY | O_CLOEXEC));
  if (fsync(folder.get()) != 0) return SystemError(path_);
  return {};
}

Result<> WriteFile(const std::string& path, std::string_view bytes, NewFile::IfExists if_exists) {
  NewFile file = TRY(NewFile::Create(path));
  TRY(file.Write(bytes));
  return file.Commit(if_exists);
}

Result<> WriteSecretFile(const std::string& path, std::string_view bytes, NewFile::IfExists if_exists,
                         const std::string& model) {
  NewFile file = TRY(NewFile::Create(path, NewFile::kOwnerOnly));
  file.TakeOwnerOf(model);
  TRY(file.Write(bytes));
  return file.Commit(if_exists);
}

}  // namespace limno
