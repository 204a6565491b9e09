#include "harness/commits/python_overlay.h"

#include "harness/names.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFindSites = R"python(
import glob, os, site, sys
sites = [site.getusersitepackages()] * bool(site.ENABLE_USER_SITE) + site.getsitepackages()
)python";

// Python reads .pth files by name, so those of the overlay's own packages come before this one.
constexpr const char* kMakeOverlay = R"python(
import venv
folder = sys.argv[1]
venv.create(folder, symlinks=True)
[packages] = glob.glob(glob.escape(folder) + "/lib/*/site-packages")
with open(packages + "/~opbench.pth", "w") as file:
    file.writelines("import site; site.addsitedir(%a)\n" % place for place in sites)
for name in "pip", "pip3", "pip3.%d" % sys.version_info[1]:
    with open(folder + "/bin/" + name, "w") as file:
        file.write('#!/bin/sh\nexec "${0%/*}/python" -m pip "$@"\n')
    os.chmod(file.name, 0o755)
print(packages)
)python";

constexpr const char* kStampPackages = R"python(
for place in sites:
    for path in sorted(glob.glob(glob.escape(place) + "/*")):
        if path.endswith(("-info", ".pth", ".egg", ".egg-link")):
            print(ascii(path), os.lstat(path).st_ctime_ns)
)python";

// The working directory must not shadow a module.
std::optional<std::string> ask_python(const std::string& python, const std::string& code,
                                      const std::string& argument = "") {
  const fs::path inner = fs::path(python) / "bin/python";
  return output_of(
      {exists(inner) ? inner.string() : python, "-c",
       std::string("import sys; sys.path[:] = filter(None, sys.path)") + kFindSites + code,
       argument});
}

}  // namespace

std::optional<PythonOverlay> PythonOverlay::make(const fs::path& folder) {
  const auto packages = ask_python(results::kDefaultPython, kMakeOverlay, folder);
  if (!packages) return std::nullopt;
  PythonOverlay overlay;
  overlay.folder_ = folder;
  overlay.packages_ = *packages;
  return overlay;
}

Variables PythonOverlay::variables() const {
  Variables variables{{"VIRTUAL_ENV", folder_}};
  prepend(variables, "PATH", folder_ / "bin");
  return variables;
}

std::string PythonOverlay::in_place_of(const std::string& python) const {
  const bool has_packages = std::distance(fs::directory_iterator(packages_), {}) > 1;
  const bool covers_it = has_packages && ask_python(python, "print(sites)") ==
                                             ask_python(results::kDefaultPython, "print(sites)");
  return covers_it ? (folder_ / "bin/python").string() : python;
}

std::string stamp_of_packages(const std::string& python) {
  return ask_python(python, kStampPackages).value_or("");
}

}  // namespace opbench::harness
