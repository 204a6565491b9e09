#include "harness/system/cmake_cache.h"

#include <fstream>

namespace opbench::harness {

namespace fs = std::filesystem;

CMakeCache read_cmake_cache(const fs::path& folder) {
  const auto unquoted = [](const std::string& text, char quote) {
    const bool is_quoted = text.size() > 1 && text.front() == quote && text.back() == quote;
    return is_quoted ? text.substr(1, text.size() - 2) : text;
  };
  CMakeCache cache;
  std::ifstream stream(folder / "CMakeCache.txt");
  std::string help;
  for (std::string line; std::getline(stream, line);) {
    if (line.starts_with("//")) {
      help += line.substr(2);
      continue;
    }
    const std::size_t equals = line.find('=');
    const std::size_t colon = line.rfind(':', equals);
    if (!line.starts_with('#') && equals != std::string::npos && colon != std::string::npos) {
      cache[unquoted(line.substr(0, colon), '"')] = {line.substr(colon + 1, equals - colon - 1),
                                                     unquoted(line.substr(equals + 1), '\''), help};
    }
    help.clear();
  }
  return cache;
}

std::string value_in(const CMakeCache& cache, const std::string& name) {
  return cache.contains(name) ? cache.at(name).value : "";
}

fs::path cmake_folder_of(const fs::path& file) {
  for (fs::path folder = fs::weakly_canonical(fs::absolute(file)); folder.has_relative_path();) {
    folder = folder.parent_path();
    if (exists(folder / "CMakeCache.txt")) return folder;
  }
  return {};
}

}  // namespace opbench::harness
