#include "harness/process/loader.h"

#include <unistd.h>

#include <fstream>
#include <random>
#include <sstream>

#include <fmt/format.h>

#include "harness/process/redirections.h"
#include "harness/system/install.h"

namespace opbench::harness {
namespace {

// An entry without a name is a start of the program itself.
std::vector<Dependency> entries_of(const MemoryFile& log) {
  std::vector<Dependency> entries;
  std::istringstream lines(log.text());
  for (Dependency one; std::getline(lines, one.name, '\t') && std::getline(lines, one.path);)
    entries.push_back(one);
  return entries;
}

}  // namespace

Loader::Loader(const BuildFile& file)
    : libraries_(file.libraries), auditor_(open_to_read(audit_library())), log_("opbench-loaded") {
  if (file.redirections.empty()) return;
  redirector_.emplace(open_to_read(redirect_library()));
  std::ofstream table(redirections_.emplace("opbench-redirections").path());
  for (const auto& [from, to] : file.redirections) table << '\0' << from << kRedirectionArrow << to;
  if (!(table << '\0' << std::flush)) throw std::system_error(errno, std::generic_category());
}

// LD_AUDIT is a list, so the library is named by a path that cannot hold a colon.
void Loader::add_variables(const Placement& placement, const Values& folders,
                           Variables& variables) const {
  std::string lines;
  for (const std::string& folder : folders) lines += folder + '\n';
  std::string table;
  for (const Dependency& library : libraries_)
    table += fmt::format("{}\n{}\n", library.name, library.path);
  // The stack begins below the environment, whose size would otherwise favour one build for good.
  const std::size_t padding = placement.library_gap > 0 ? std::random_device()() % 4096 : 0;
  variables.insert({{"LD_AUDIT", MemoryFile::path_of(auditor_)},
                    {kParentVariable, std::to_string(getpid())},
                    {kLogVariable, log_.path()},
                    {kHeapVariable, std::to_string(placement.heap_offset)},
                    {kGapVariable, std::to_string(placement.library_gap)},
                    {kCpuVariable, std::to_string(placement.cpu + 1)},
                    {"OPBENCH_PADDING", std::string(padding, '.')},
                    {kLibrariesVariable, table},
                    {kFoldersVariable, lines}});
  // Under an auditor, glibc sizes the static thread-local storage before it knows the libraries.
  // One that needs some kilobytes, as jemalloc does, would not load.
  prepend(variables, "GLIBC_TUNABLES", "glibc.rtld.optional_static_tls=16384");
  if (!redirector_ || !redirections_) return;
  variables[kRedirectionsVariable] = redirections_->path();
  prepend(variables, "LD_PRELOAD", MemoryFile::path_of(*redirector_));
  prepend(variables, "ASAN_OPTIONS", "verify_asan_link_order=0");
}

std::vector<Dependency> Loader::loaded(const std::filesystem::path& folder) const {
  std::vector<Dependency> found;
  for (const auto& [name, path, hash, origin] : entries_of(log_)) {
    if (!name.empty() && find_named(found, name) == nullptr)
      found.push_back({name, std::filesystem::absolute(folder / path)});
  }
  return found;
}

std::string Loader::problem(bool may_replace_itself) const {
  const std::vector<Dependency> entries = entries_of(log_);
  if (entries.empty() && !libraries_.empty())
    return "its loader ignores LD_AUDIT, so it cannot be given its own shared libraries";
  for (const auto& [name, path, hash, origin] : entries) {
    if (name.empty() && path != entries[0].path && !may_replace_itself)
      return fmt::format("it replaced itself with {}, which is not the build to measure", path);
    if (const Dependency* own = find_named(libraries_, name); own != nullptr && own->path != path)
      return fmt::format("it loaded {} and not its own {}", path, name);
  }
  return "";
}

bool can_be_archived(const Dependency& dependency) {
  return !dependency.path.starts_with("/proc/") &&
         std::filesystem::is_regular_file(dependency.path);
}

}  // namespace opbench::harness
