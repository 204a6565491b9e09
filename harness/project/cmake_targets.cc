#include "harness/project/cmake_targets.h"

#include <fstream>

#include "harness/project/own_files.h"
#include "harness/system/text_file.h"
#include "results/exchange/json_tree.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

using results::Json;

// CMake says that the index with the greatest name is the current one.
Json read_code_model(const fs::path& replies) {
  fs::path index;
  for (const fs::path& file : fs::directory_iterator(replies)) {
    if (file.filename().string().starts_with("index-")) index = std::max(index, file);
  }
  const Json all = results::parse_json(text_of_file(index));
  return results::parse_json(text_of_file(replies / all["reply"]["codemodel-v2"]["jsonFile"].text));
}

bool is_linked_with(const Json& target, const std::string& library) {
  return std::ranges::any_of(target["link"]["commandFragments"].items, [&](const Json& part) {
    const std::string& word = part["fragment"].text;
    return word == "-l" + library || matches("*/lib" + library + ".*", '/' + word);
  });
}

// Some projects link every test and tool with the library.
bool uses_google_benchmark(const Json& target, const fs::path& source_folder) {
  return is_linked_with(target, "benchmark_main") ||
         (is_linked_with(target, "benchmark") &&
          std::ranges::any_of(target["sources"].items, [&](const Json& source) {
            const std::string text = text_of_file(source_folder / source["path"].text);
            return text.find("benchmark::") != std::string::npos ||
                   text.find("benchmark/benchmark.h") != std::string::npos ||
                   text.find("BENCHMARK_MAIN") != std::string::npos;
          }));
}

}  // namespace

void ask_for_targets(const fs::path& build_folder) {
  const fs::path queries = build_folder / ".cmake/api/v1/query";
  fs::create_directories(queries);
  const std::ofstream query(queries / "codemodel-v2");
}

std::vector<FoundSubject> read_benchmark_targets(const fs::path& root, const fs::path& build_folder,
                                                 const std::set<fs::path>& own) {
  const fs::path replies = build_folder / ".cmake/api/v1/reply";
  const Json model = read_code_model(replies);
  const Json* configuration = &model["configurations"].at(0);
  for (const Json& other : model["configurations"].items) {
    if (other["name"].text == "Release") configuration = &other;
  }
  const fs::path source_folder = model["paths"]["source"].text;
  // Google Benchmark may be copied into a folder of any name, and brings programs of its own.
  const auto is_vendored = [&](const Json& entry) {
    const auto index = static_cast<std::size_t>(entry["projectIndex"].number);
    return index != 0 && (*configuration)["projects"].at(index)["name"].text == "benchmark" &&
           std::ranges::any_of((*configuration)["targets"].items, [&](const Json& other) {
             return other["name"].text == "benchmark_main" &&
                    other["projectIndex"].number == entry["projectIndex"].number;
           });
  };
  std::vector<FoundSubject> found;
  for (const Json& entry : (*configuration)["targets"].items) {
    const Json target = results::parse_json(text_of_file(replies / entry["jsonFile"].text));
    const fs::path list = source_folder / target["paths"]["source"].text / "CMakeLists.txt";
    if (!own.contains(fs::relative(list, root)) || is_vendored(entry)) continue;
    const std::string& type = target["type"].text;
    const bool is_library = type == "MODULE_LIBRARY" && is_linked_with(target, "opbench_library");
    if (!is_library && (type != "EXECUTABLE" || !uses_google_benchmark(target, source_folder)))
      continue;
    found.push_back(
        {.kind = is_library ? FoundSubject::Kind::kLibrary : FoundSubject::Kind::kProgram,
         .file = fs::relative(build_folder / target["artifacts"].at(0)["path"].text, root),
         .name = target["name"].text});
  }
  return found;
}

}  // namespace opbench::harness
