#include "harness/inputs/sorter.h"

#include <sys/stat.h>

#include <fstream>

#include "harness/process/redirections.h"
#include "harness/system/install.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

using results::Input;

// These describe the machine, its C library or what is installed on it, and change without anyone's
// asking. The last are opbench's own.
constexpr const char* kChangeByThemselves =
    "/etc/*.cache /etc/*release /etc/*_version /etc/fonts/* /etc/gai.conf /etc/group /etc/host* "
    "/etc/ld.so.* /etc/local* /etc/machine-id /etc/mtab /etc/nsswitch* /etc/passwd /etc/pki/* "
    "/etc/resolv.conf /etc/ssl/* /etc/timezone /run/[!m]* /usr/*/locale/* /usr/lib/os-release "
    "/var/lib/dpkg/* /var/cache/fontconfig/* */gconv/gconv-modules* */.git */.git/* */.nv/* "
    "*-packages/*.pth *.dist-info/* *.egg-info *.egg-info/* *.egg-link */pyvenv.cfg "
    "*.libraries/*.so *.opbench-baseline";

constexpr const char* kSuffixesOfCode =
    ".bash .c .cc .cl .class .cpp .cu .cubin .egg .h .hpp .jar .jl .js .lua .mjs .php .pl .pm .ptx "
    ".py .pyc .pyx .pyz .R .rb .sh .spv .tcl .wasm";

bool is_passed_over(const std::string& path) {
  static const std::string ours = python_folder();
  static const Values patterns = split(kChangeByThemselves, " ");
  return results::is_of_the_c_library(path) || results::lies_in(path, ours) ||
         std::ranges::any_of(patterns,
                             [&](const std::string& pattern) { return matches(pattern, path); });
}

std::string first_line_of(const std::string& file) {
  std::string start(256, '\0');
  std::ifstream(file).read(start.data(), std::ssize(start));
  return start.substr(0, start.find_first_of(std::string_view("\n\0", 2)));
}

// A GPU's libraries must match the driver in the kernel, so no older ones can be replayed.
bool is_code(const fs::path& path, const std::string& file) {
  static const Values suffixes = split(kSuffixesOfCode, " ");
  if (matches("*/libcuda.so*", path) || matches("*/libnvidia-*", path)) return false;
  if (results::may_hold_secrets(path)) return false;
  if (results::is_installed(path) || results::is_of_the_system(path) ||
      contains(suffixes, path.extension().string()))
    return true;
  const std::string line = first_line_of(file);
  return line.starts_with("\177ELF") || line.starts_with("#!");
}

// The kernel opens a script's interpreter by itself.
FileUses with_interpreters(const FileUses& usage) {
  FileUses all = usage;
  for (const auto& [path, use] : usage) {
    std::error_code unreadable;
    const std::string line =
        use.is_run && fs::is_regular_file(path, unreadable) ? first_line_of(path) : "";
    if (!line.starts_with("#!")) continue;
    const std::string command = trim(line.substr(2));
    all[watched_path(command.substr(0, command.find_first_of(" \t")))].add(use);
  }
  return all;
}

std::int64_t ns_of(const statx_timestamp& time) {
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

std::optional<struct statx> status_of_file(const std::string& path) {
  struct statx status {};
  if (statx(AT_FDCWD, path.c_str(), 0, STATX_BASIC_STATS | STATX_BTIME, &status) != 0 ||
      !S_ISREG(status.stx_mode))
    return std::nullopt;
  return status;
}

}  // namespace

Sorter::Sorter(const Subject& subject, results::Outputs outputs)
    : opened_ns_(subject.opened_ns), outputs_(std::move(outputs)) {}

std::string Sorter::hash_of(const std::string& path) {
  const auto status = status_of_file(path);
  if (!status || access(path.c_str(), R_OK) != 0) return "";
  const std::array version{ns_of(status->stx_ctime), static_cast<std::int64_t>(status->stx_ino),
                           static_cast<std::int64_t>(status->stx_size)};
  auto& [hashed, hash] = hashes_[path];
  if (std::exchange(hashed, version) != version) hash = results::hash_file(path);
  return hash;
}

Values Sorter::bytecode_of(const fs::path& source) const {
  Values paths;
  for (const std::string& ending : bytecode_endings_) {
    if (source.extension() == ".py")
      paths.push_back(source.parent_path() / "__pycache__" / (source.stem().string() + ending));
  }
  return paths;
}

// To open a file for writing is not enough, since SQLite does so with a database that it only
// reads.
bool Sorter::is_output(const std::string& path, const FileUse& use) {
  const auto status = status_of_file(path);
  if (!status) return false;
  const std::int64_t written_ns = ns_of(status->stx_mtime);
  const auto known = outputs_.find(path);
  if (written_ns < opened_ns_ || !use.is_written) {
    // Settings that the subject once made are data again when someone edits them. A cache may as
    // well be made afresh by a run of the user's.
    return known != outputs_.end() &&
           (written_ns >= opened_ns_ || !use.is_read || matches("*cache*", path) ||
            known->second.hash == hash_of(path));
  }
  const bool is_older =
      (status->stx_mask & STATX_BTIME) != 0 && ns_of(status->stx_btime) < opened_ns_;
  if (known == outputs_.end() && is_older && use.is_inherited)
    outputs_[path].kind = results::Output::Kind::kState;
  outputs_[path].hash = hash_of(path);
  return true;
}

Sighting Sorter::sort(const FileUses& usage, const results::Redirections& redirections) {
  Sighting seen;
  std::map<std::string, Input> inputs;
  for (auto [file, use] : with_interpreters(usage)) {
    std::string read = source_of(file);
    const std::string path = unmirrored(read.c_str());
    const auto copy = redirections.find(path);
    if (use.is_refused) seen.refused.push_back(path);
    if (read != file) {
      const std::string name = fs::path(file).filename();
      if (name.ends_with(".pyc")) bytecode_endings_.insert(name.substr(name.find('.')));
      if (!use.is_read) continue;
      if (file.ends_with(kBaselineSuffix) && copy != redirections.end()) read = copy->second;
      use.is_written = false;
    }
    // What else lies in a mirror is of the build itself, or was written there.
    const bool is_replayed = copy != redirections.end() && copy->second == read;
    std::error_code absent;
    if (is_passed_over(path) || (read != path && !is_replayed && !fs::is_symlink(read, absent)))
      continue;
    if (!is_replayed && is_output(path, use)) {
      seen.files.outputs[path] = outputs_[path];
      if (use.is_inherited) seen.caches[path] = outputs_[path];
    } else if (const std::string hash = hash_of(is_replayed ? read : path); hash.empty()) {
      continue;
    } else if (is_replayed ? !inputs.contains(path) : use.is_read || use.is_run) {
      // If one process got the copy and another today's file, today's counts.
      inputs[path] = {
          path, use.is_run || is_code(path, read) ? Input::Kind::kCode : Input::Kind::kData, hash};
    }
    seen.has_late_files = seen.has_late_files || (use.is_late && !results::is_of_the_system(path));
  }
  for (auto& entry : inputs) seen.files.inputs.push_back(std::move(entry.second));
  return seen;
}

}  // namespace opbench::harness
