#include "harness/regions/place.h"

#include "harness/code/lines.h"
#include "results/store/archive.h"

namespace opbench::harness {

// A copy in memory or in the archive has lost its name, but not its bytes.
std::string Places::name_of_module(const std::string& path) const {
  namespace fs = std::filesystem;
  const auto is_copy_of = [&](const std::string& original) {
    return fs::is_regular_file(original) && fs::file_size(original) == fs::file_size(path) &&
           results::hash_file(original) == results::hash_file(path);
  };
  if (is_copy_of(build_.path))
    return build_.origin.empty() ? name_ : fs::path(build_.origin).filename().string();
  for (const Dependency& library : build_.libraries) {
    if (is_copy_of(library.path)) return fs::path(library.name).filename();
  }
  return fs::path(path).filename();
}

// GCC names a body after its function. Clang may not, but it then notes the place for the runtime.
results::Region Places::find(const Site& site) {
  const std::string path = site.module.data();
  const auto offset = static_cast<std::int64_t>(site.body);
  if (!std::filesystem::is_regular_file(path))
    return {std::filesystem::path(path).filename(), offset};
  if (!modules_.contains(path)) modules_.emplace(path, Module{name_of_module(path), Binary(path)});
  const auto& [name, binary] = modules_.at(path);
  Values noted = split(site.location.data(), ";");
  std::erase(noted, "");
  if (noted.size() < 3 || noted[0] == "unknown") noted = {"", "", ""};

  results::Region region{name, offset, readable_name(binary.function_at(site.body))};
  if (region.function.empty()) region.function = noted[1];
  if (region.function.empty()) region.function = readable_name(binary.function_at(site.caller));
  const SourceLine first = SourceMap(path).first_line_of(site.body);
  region.file = first.line > 0 ? first.file : noted[0];
  region.line = first.line > 0 ? first.line : parse_number<int>(noted[2]).value_or(0);
  return region;
}

}  // namespace opbench::harness
