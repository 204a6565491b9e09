#include "results/exchange/imported.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <fstream>
#include <regex>
#include <set>

#include <fmt/chrono.h>
#include <fmt/ranges.h>

#include "results/error.h"
#include "results/exchange/formats.h"
#include "results/uuid.h"

namespace opbench::results {
namespace {

// A program's standard output may hold its own messages, and then its JSON.
void refuse_text_above_json(std::string_view text, std::size_t start) {
  const std::size_t brace = text.find("\n{", start);
  if (text[start] == '{' || brace == std::string_view::npos) return;
  const std::size_t key = std::min(text.find_first_not_of(" \t\r\n", brace + 2), text.size());
  for (const char* first : {"\"context\"", "\"benchmarks\"", "\"meta\"", "\"devices\""}) {
    if (!text.substr(key).starts_with(first)) continue;
    throw Malformed(start, fmt::format("console text stands above the JSON, which starts in line "
                                       "{}; delete it, or write the file with --benchmark_out=FILE",
                                       std::ranges::count(text.substr(0, brace), '\n') + 2));
  }
}

constexpr std::string_view kTools =
    "Google Benchmark, nvbench, pytest-benchmark, hyperfine, Catch2, nanobench, asv or PyTorch's "
    "operator_benchmark";

// Each format is known by a member that the others lack.
std::optional<Imported> from_tree(const Json& root) {
  const auto has = [](const Json& object, std::string_view key) {
    return object[key].kind != Json::Kind::kNull;
  };
  if (root["benchmarks"].kind == Json::Kind::kList) {
    if (has(root, "devices")) return from_nvbench(root);
    return root["benchmarks"].at(0)["stats"].kind == Json::Kind::kObject
               ? from_pytest_benchmark(root)
               : from_benchmark_json(root);
  }
  if (has(root, "commit_hash")) return from_asv(root);
  const Json& list = root.kind == Json::Kind::kList ? root : root["results"];
  if (has(list.at(0), "command")) return from_hyperfine_json(root);
  if (has(list.at(0), "median(elapsed)")) return from_nanobench_json(list);
  if (has(root.at(0), "test_name") || has(root.at(0), "model")) return from_pytorch_json(root);
  return std::nullopt;
}

Imported from_json(std::string_view text, std::size_t start) {
  const Json root = parse_json(text);
  std::optional<Imported> imported = from_tree(root);
  if (!imported && !root.is_whole) throw Malformed(text.size(), "it ends before its first result");
  if (!imported && root["test-run"].kind != Json::Kind::kNull)
    throw Malformed(start,
                    "Catch2's JSON leaves the benchmarks out; write them with --reporter xml");
  if (!imported)
    throw Malformed(start, fmt::format("this JSON has no list of benchmarks from {}", kTools));
  imported->is_partial = !root.is_whole;
  return std::move(*imported);
}

Imported from_text(std::string_view text) {
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos) throw Malformed(0, "it is empty");
  refuse_text_above_json(text, start);
  if (text[start] == '<') return from_catch2(text, start);
  const bool is_console = text.find(" Execution Time (us) :") != std::string_view::npos;
  if (is_console && text[start] != '{') return from_pytorch_console(text);
  if (text[start] == '{' || text[start] == '[') return from_json(text, start);
  for (const auto& [word, other_word, reader] :
       {std::tuple("name", "real_time", &from_benchmark_csv),
        {"command", "median", &from_hyperfine_csv},
        {"batch", "elapsed", &from_nanobench_csv},
        {"case name", "execution time", &from_pytorch_csv}}) {
    const std::optional<CsvTable> table = read_csv(text, word, other_word);
    if (!table) continue;
    Imported imported = reader(*table);
    imported.is_partial = table->is_partial;
    return imported;
  }
  throw Malformed(0, fmt::format("it is not a file of results, in UTF-8, from {}", kTools));
}

std::string uuid_of(const Imported& imported) {
  std::vector<std::string> lines;
  for (const CaseResult& c : imported.cases)
    lines.push_back(fmt::format("{} {}", c.name, c.value.value_or(-1)));
  std::ranges::sort(lines);
  const std::string all =
      fmt::format("{}\n{}\n{}\n{}\n{}", imported.library, imported.date, imported.commit,
                  imported.machine.kind(), fmt::join(lines, "\n"));
  return uuid_of_text(all);
}

}  // namespace

Values number_namesakes(std::vector<CaseResult>& cases) {
  std::set<std::string> taken;
  for (const CaseResult& c : cases) taken.insert(c.name);
  std::map<std::string, int> counts;
  Values warnings;
  for (CaseResult& c : cases) {
    int& count = counts[c.name];
    if (++count == 1) continue;
    while (!taken.insert(fmt::format("{} #{}", c.name, count)).second) ++count;
    warnings.push_back(fmt::format(
        "several benchmarks are called {0}; one is stored as \"{0} #{1}\"", c.name, count));
    c.name += fmt::format(" #{}", count);
  }
  return warnings;
}

Imported parse_imported(std::string_view text, const std::string& name) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  try {
    Imported imported = from_text(text);
    if (imported.cases.empty())
      throw Malformed(text.size(), imported.is_partial ? "it ends before its first result"
                                                       : "it holds no result");
    if (std::ranges::count(imported.cases, "", &CaseResult::name) > 0)
      throw Malformed(0, "a benchmark has no name");
    std::ranges::move(number_namesakes(imported.cases), std::back_inserter(imported.warnings));
    imported.file = std::filesystem::path(name).filename();
    imported.uuid = uuid_of(imported);
    return imported;
  } catch (const Malformed& problem) {
    const std::string_view before = text.substr(0, problem.offset);
    throw InputError(fmt::format("{}:{}:{}: {}", name, std::ranges::count(before, '\n') + 1,
                                 before.size() - before.rfind('\n'), problem.what()));
  }
}

Imported read_imported(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw InputError(fmt::format("{}: {}", file.string(), std::strerror(errno)));
  if (is_directory(file)) throw InputError(file.string() + " is a folder; name the files in it");
  // A pipe has no size to ask for.
  std::string text;
  for (std::array<char, 1 << 16> block{}; stream.read(block.data(), block.size()).gcount() > 0;) {
    text.append(block.data(), static_cast<std::size_t>(stream.gcount()));
    if (text.size() > kMostImportedBytes)
      throw InputError(
          fmt::format("{} is over the limit of {} MiB", file.string(), kMostImportedBytes >> 20));
  }
  return parse_imported(text, file);
}

std::string utc_date(std::time_t moment) {
  return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(moment));
}

std::string normal_date(const std::string& text) {
  // A date starts with the year, or is month/day/year as on Windows before 2020.
  static const std::regex form(
      R"( *(?:(\d{4})[-/](\d\d?)[-/](\d\d?)|(\d\d)/(\d\d)/(\d\d))(?:[-T ](\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?)? ?(?:Z|([-+])(\d\d):?(\d\d))? *)",
      std::regex::icase);
  std::smatch parts;
  if (text.size() > 64 || !std::regex_match(text, parts, form)) return "";
  const auto part = [&](std::size_t i) { return parts[i].matched ? std::stoi(parts[i]) : 0; };
  namespace time = std::chrono;
  const auto day = parts[1].matched ? time::year(part(1)) / part(2) / part(3)
                                    : time::year(2000 + part(6)) / part(4) / part(5);
  if (!day.ok() || part(7) > 23 || part(8) > 59 || part(9) > 60) return "";
  const int zone_minutes = (parts[10] == "-" ? -1 : 1) * (60 * part(11) + part(12));
  const auto moment = time::sys_days(day) + time::hours(part(7)) +
                      time::minutes(part(8) - zone_minutes) + time::seconds(part(9));
  return utc_date(static_cast<std::time_t>(moment.time_since_epoch().count()));
}

std::string program_name(const std::string& path) {
  return path.substr(path.find_last_of("/\\") + 1);
}

}  // namespace opbench::results
