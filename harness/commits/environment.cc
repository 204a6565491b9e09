#include "harness/commits/environment.h"

#include <regex>

#include <fmt/format.h>

#include "harness/code/elf.h"
#include "harness/commits/shell.h"
#include "results/store/folder.h"
#include "results/store/manifest.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

bool mentions(const std::string& command, const char* pattern) {
  return std::regex_search(command, std::regex(pattern));
}

// Headers and static libraries are no files of a candidate, so only the command tells of them.
bool installs_outside(const std::string& command) {
  return mentions(command,
                  R"((^|[\s;&|(/])(g?make|ninja|cmake|meson)\s([^;&|]*\s)?(--)?install\b)") &&
         !mentions(command, R"((--prefix[= ]|\bPREFIX=|INSTALL_PREFIX=|DESTDIR=)["']?)"
                            R"(([\w.]|\$\{?PWD|\$\(pwd))");
}

bool is_in_place(const Dependency& entry) {
  return fs::exists(entry.origin) && results::hash_entry(entry.origin) == entry.hash;
}

void put_back(const Dependency& entry) {
  fs::remove_all(entry.origin);
  results::unpack(entry.path, entry.origin);
  // The copies are private, and what is installed is for everyone.
  std::vector<results::FolderFile> files = results::files_in(entry.origin);
  files.push_back({"", entry.origin});
  for (const results::FolderFile& file : files) fs::permissions(file.path, fs::perms{0755});
}

}  // namespace

Environment::Environment(Checkout checkout, fs::path folder)
    : checkout_(std::move(checkout)), folder_(std::move(folder)) {}

void Environment::protect(results::Artifact& candidate) {
  BuildFile& file = candidate.file;
  if (results::lies_in(file.path, folder_)) return;
  const fs::path origin = fs::absolute(file.origin.empty() ? file.path : file.origin);
  candidates_.push_back(origin);
  if (!file.interpreter.empty()) protect_packages_of(file.interpreter);
  fs::create_directories(folder_);
  add_build(results::Archive(folder_ / "candidates"), file);
  std::vector<Dependency> entries = file.libraries;
  entries.push_back({"", file.path, results::hash_file(file.path), origin});
  // Sources are left alone, since the user may be editing them meanwhile.
  std::ranges::copy_if(entries, std::back_inserter(installed_), [&](const Dependency& entry) {
    return results::is_installed(entry.origin) ||
           (!results::lies_in(fs::weakly_canonical(entry.origin), checkout_.root) &&
            ElfFile(entry.path).kind != ElfFile::Kind::kOther);
  });
}

void Environment::protect_packages_of(const std::string& python) {
  if (!stamps_.contains(python)) stamps_[python] = stamp_of_packages(python);
}

Variables Environment::prepare_for(const std::string& command) {
  if (mentions(command, R"(\b(pip[0-9.]*|uv|maturin|poetry|setup\.py)\s)"))
    protect_packages_of(results::kDefaultPython);
  if (commands_.empty()) {
    for (auto& [python, stamp] : stamps_) stamp = stamp_of_packages(python);
  }
  commands_.push_back(command);
  // pip refuses --user in a virtual environment.
  if (stamps_.empty() || mentions(command, R"(\s--user\b)")) return {};
  if (!overlay_) overlay_ = PythonOverlay::make(folder_ / "python");
  return overlay_ ? overlay_->variables() : Variables();
}

std::string Environment::interpreter_for(const std::string& python) const {
  return overlay_ ? overlay_->in_place_of(python) : python;
}

bool Environment::is_changed() const {
  const auto has_its_stamp = [](const auto& entry) {
    return stamp_of_packages(entry.first) == entry.second;
  };
  return !commands_.empty() && (std::ranges::any_of(commands_, installs_outside) ||
                                !std::ranges::all_of(stamps_, has_its_stamp) ||
                                !std::ranges::all_of(installed_, is_in_place));
}

Values Environment::restore() {
  if (!is_changed()) commands_.clear();
  Values commands = std::exchange(commands_, {});
  if (commands.empty()) return {};
  std::string problem;
  for (const std::string& command : commands) {
    const std::string failure = run_to_the_end(command, checkout_.root / checkout_.prefix);
    if (!failure.empty()) problem = fmt::format("`{}` in your checkout {}", command, failure);
  }
  // A second build need not give the same bytes as the one that is to be timed.
  for (const Dependency& entry : installed_) {
    try {
      if (!is_in_place(entry)) put_back(entry);
    } catch (const fs::filesystem_error& error) {
      if (problem.empty()) problem = error.what();
    }
  }
  if (problem.empty()) return commands;
  throw std::runtime_error(
      "the build installed another commit, and parts of it may remain, so install yours again: " +
      problem);
}

}  // namespace opbench::harness
