#include "classify/arrow/arrow_module.h"

#include <dlfcn.h>

#include <filesystem>

namespace limno::classify {
namespace {

constexpr std::string_view kModule = "limno-arrow.so";
constexpr std::string_view kRemedy =
    "install limno again: limno-arrow.so of the same version belongs beside the program, or in ../lib/limno/";

Result<void*> Load() {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const fs::path program_folder = fs::read_symlink("/proc/self/exe", ignored).parent_path();
  for (const fs::path& folder : {program_folder, program_folder / "../lib/limno"}) {
    const fs::path file = folder / kModule;
    if (!file.is_absolute() || !fs::exists(file, ignored)) continue;
    if (void* module = dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL)) return module;
    return Fail(ErrorKind::kUnsupported, "{} cannot be loaded: {}", kModule, dlerror()).Fix(kRemedy);
  }
  return Fail(ErrorKind::kUnsupported, "this needs {}, which was not found", kModule).Fix(kRemedy);
}

}  // namespace

Result<const void*> FindArrowExport(std::string_view name) {
  static const Result<void*> module = Load();
  if (const void* found = dlsym(TRY(module), fmt::format("limno_{}", name).c_str())) return found;
  return Fail(ErrorKind::kUnsupported, "{} has no {}", kModule, name).Fix(kRemedy);
}

}  // namespace limno::classify
