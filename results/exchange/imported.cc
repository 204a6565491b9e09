#include "results/exchange/imported.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <fstream>
#include <regex>
#include <set>
#include <sstream>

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

Imported from_json(std::string_view text, std::size_t start, std::istream* rest = nullptr) {
  const Json root = parse_json(text, rest);
  std::optional<Imported> imported = from_tree(root);
  if (!imported && !root.is_whole) throw Malformed(SIZE_MAX, "it ends before its first result");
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
  for (const auto& [names, times, reader] : {std::tuple("name", "real_time", &from_benchmark_csv),
                                             {"command", "median", &from_hyperfine_csv},
                                             {"batch", "elapsed", &from_nanobench_csv},
                                             {"case name", "execution time", &from_pytorch_csv}}) {
    const std::optional<CsvTable> table = read_csv(text, names, times);
    if (!table) continue;
    Imported imported = reader(*table);
    imported.is_partial = table->is_partial;
    for (const std::string& label : table->totals)
      imported.warnings.push_back(
          fmt::format("the row \"{}\" sums up the others, and is left out", label));
    return imported;
  }
  throw Malformed(0, fmt::format("it is not a file of results, in UTF-8, from {}", kTools));
}

std::string uuid_of(const Imported& imported, const std::vector<CaseResult>& cases) {
  std::vector<std::string> lines;
  for (const CaseResult& c : cases) {
    if (c.route != kWholeTest) lines.push_back(fmt::format("{} {}", c.name, c.value.value_or(-1)));
  }
  std::ranges::sort(lines);
  const std::string all =
      fmt::format("{}\n{}\n{}\n{}\n{}", imported.library, imported.date, imported.commit,
                  imported.machine.kind(), fmt::join(lines, "\n"));
  return uuid_of_text(all);
}

// Numbers the namesakes, and gives the file its UUIDs.
void identify(Imported& imported) {
  if (imported.stems.size() != imported.cases.size()) imported.stems.clear();
  std::ranges::move(number_namesakes(imported.cases), std::back_inserter(imported.warnings));
  std::vector<CaseResult> rows = imported.appended;
  for (std::size_t i = 0; i < imported.stems.size(); ++i)
    rows.push_back({.name = imported.stems[i], .value = imported.cases[i].value});
  number_namesakes(rows);
  imported.uuid = uuid_of(imported, imported.appended.empty() ? imported.cases : rows);
  if (!imported.stems.empty()) imported.former_uuid = uuid_of(imported, rows);
}

// A TextFile is the start of a stream, less any byte order mark. More of it is read on demand.
class TextFile {
 public:
  TextFile(std::istream& stream, std::string name) : stream_(stream), name_(std::move(name)) {
    constexpr std::size_t kStart = 1 << 20;
    read_to(kStart);
    if (text_.starts_with("\xef\xbb\xbf")) text_.erase(0, mark_ = 3);
  }

  // Only a JSON object is streamed, since only such files are ever large.
  Imported parse() {
    const std::size_t start = text_.find_first_not_of(" \t\r\n");
    if (start != std::string::npos && text_[start] == '{') return from_json(text_, start, &stream_);
    read_to(kMostImportedBytes);
    if (text_.size() > kMostImportedBytes)
      throw InputError(
          fmt::format("{} is over the limit of {} MiB", name_, kMostImportedBytes >> 20));
    return from_text(text_);
  }

  // Returns "NAME:LINE:COLUMN". A long pipe cannot be read again, so it gets no line.
  std::string place_of(std::size_t offset) {
    std::size_t line = 1;
    std::size_t column = 1;
    const auto pass = [&](char c) {
      line += c == '\n' ? 1 : 0;
      column = c == '\n' ? 1 : column + 1;
    };
    std::ranges::for_each(std::string_view(text_).substr(0, offset), pass);
    if (offset > text_.size() && !is_whole_) {
      stream_.clear();
      if (!stream_.seekg(static_cast<std::streamoff>(mark_ + text_.size()))) return name_;
      std::istreambuf_iterator<char> next(stream_);
      for (std::size_t at = text_.size(); at < offset && next != std::default_sentinel; ++at)
        pass(*next++);
    }
    return fmt::format("{}:{}:{}", name_, line, column);
  }

 private:
  void read_to(std::size_t size) {
    for (std::array<char, 1 << 16> block{}; text_.size() <= size && !is_whole_;) {
      is_whole_ = !stream_.read(block.data(), block.size());
      text_.append(block.data(), static_cast<std::size_t>(stream_.gcount()));
    }
  }

  std::istream& stream_;
  std::string name_;
  std::string text_;
  std::size_t mark_ = 0;
  bool is_whole_ = false;
};

Imported read_stream(std::istream& stream, const std::string& name) {
  TextFile file(stream, name);
  try {
    Imported imported = file.parse();
    if (imported.cases.empty())
      throw Malformed(
          SIZE_MAX, imported.is_partial ? "it ends before its first result" : "it holds no result");
    if (std::ranges::count(imported.appended.empty() ? imported.cases : imported.appended, "",
                           &CaseResult::name) > 0)
      throw Malformed(0, "a benchmark has no name");
    identify(imported);
    imported.file = std::filesystem::path(name).filename();
    return imported;
  } catch (const Malformed& problem) {
    throw InputError(fmt::format("{}: {}", file.place_of(problem.offset), problem.what()));
  }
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
  std::istringstream stream{std::string(text)};
  return read_stream(stream, name);
}

Imported read_imported(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw InputError(fmt::format("{}: {}", file.string(), std::strerror(errno)));
  if (is_directory(file)) throw InputError(file.string() + " is a folder; name the files in it");
  return read_stream(stream, file);
}

void set_date(Imported& imported, const std::string& date) {
  imported.date = date;
  // Without a measured time, the files of two nights may be the same to the byte.
  if (std::ranges::none_of(imported.cases, [](const CaseResult& c) { return c.value > 0.0; })) {
    imported.uuid = uuid_of_text(imported.uuid + date);
    imported.former_uuid.clear();
  }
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
