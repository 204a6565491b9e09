#include "results/input.h"

#include <algorithm>
#include <filesystem>

#include "results/cases/words.h"

namespace opbench::results {

const Input* find_input(const Inputs& inputs, const std::string& path) {
  const auto found = std::ranges::lower_bound(inputs, path, {}, &Input::path);
  return found != inputs.end() && found->path == path ? &*found : nullptr;
}

void insert_input(Inputs& inputs, const Input& input) {
  const auto place = std::ranges::lower_bound(inputs, input.path, {}, &Input::path);
  if (place == inputs.end() || place->path != input.path) inputs.insert(place, input);
}

// The hooks that pip and setuptools put before every script begin with an underscore.
bool is_of_the_system(const std::string& path) {
  if (is_installed(path)) return matches("*-packages/_*", path);
  const auto holds_it = [&](const char* folder) { return path.starts_with(folder); };
  return matches("*/lib*/python3*/*", path) ||
         std::ranges::any_of(
             std::array{"/bin/", "/lib/", "/lib64/", "/sbin/", "/usr/bin/", "/usr/include/",
                        "/usr/lib/", "/usr/lib64/", "/usr/libexec/", "/usr/sbin/", "/usr/share/"},
             holds_it);
}

bool is_of_the_c_library(const std::string& path) {
  const std::string name = std::filesystem::path(path).filename();
  if (!matches("*.so*", name)) return false;
  return name.starts_with("ld-") || name.starts_with("libnss_") ||
         (matches("*/gconv/*", path) && !name.starts_with("lib")) ||
         contains({"ld64", "libanl", "libc", "libdl", "libm", "libmvec", "libpthread", "libresolv",
                   "librt", "libutil"},
                  name.substr(0, name.find(".so")));
}

bool is_installed(const std::string& path) {
  return matches("*/site-packages/*", path) || matches("*/dist-packages/*", path);
}

bool may_hold_secrets(const std::filesystem::path& path) {
  const std::string name = path.filename();
  return name.starts_with(".env") || name.ends_with(".env") ||
         contains({".git", ".netrc", ".pypirc"}, name);
}

bool is_environment(const std::filesystem::path& folder) {
  std::error_code unreadable;
  return exists(folder / "pyvenv.cfg", unreadable) || exists(folder / "conda-meta", unreadable);
}

bool lies_in(const std::string& path, const std::string& place) {
  return path.starts_with(place) &&
         (path.size() == place.size() || path[place.size()] == '/' || place.ends_with('/'));
}

}  // namespace opbench::results
