#include "harness/subjects/program/report.h"

#include <fmt/ranges.h>

namespace opbench::harness {
namespace {

// Google Benchmark reads extended POSIX expressions, in which ] and } must stay bare.
std::string pattern_for(const std::string& name) {
  std::string pattern = "^";
  for (const char c : name) {
    if (std::string_view(R"(.[\()*+?{|^$)").find(c) != std::string_view::npos) pattern += '\\';
    pattern += c;
  }
  return pattern + '$';
}

// Returns each stretch of the text from an opening to the next closing, with both.
Values stretches(const std::string& text, std::string_view opening, std::string_view closing) {
  Values found;
  for (std::size_t begin = 0, end = 0; (begin = text.find(opening, end)) != std::string::npos &&
                                       (end = text.find(closing, begin)) != std::string::npos;)
    found.push_back(text.substr(begin, end + closing.size() - begin));
  return found;
}

}  // namespace

// A time without a unit is the one form that every version takes. From 1.8 on it draws a warning.
Values flags_to_run(const std::string& name, const MemoryFile& results, double seconds,
                    int repetitions) {
  return {"--benchmark_filter=" + pattern_for(name), "--benchmark_out=" + results.path(),
          "--benchmark_out_format=json", fmt::format("--benchmark_min_time={}", seconds),
          fmt::format("--benchmark_repetitions={}", repetitions)};
}

// Google Benchmark writes its context and each row in one piece, and leaves control characters raw.
std::vector<results::BenchmarkRow> rows_in(const std::string& text) {
  const Values version = stretches(text, "\"library_version\": ", "\",");
  std::string json;
  for (const char c : fmt::format(
           R"({{"context": {{{} "": 0}}, "benchmarks": [{}]}})", version.empty() ? "" : version[0],
           fmt::join(stretches(text, "{\n      \"name\"", "\n    }"), ","))) {
    const int code = static_cast<unsigned char>(c);
    json += code < ' ' && c != '\n' ? fmt::format("\\u{:04x}", code) : std::string(1, c);
  }
  try {
    return benchmark_rows(results::parse_json(json));
  } catch (const results::Malformed&) {
    return {};
  }
}

bool matched_nothing(const Child& child) {
  return (child.errors() + child.output()).find("Failed to match any") != std::string::npos;
}

void fail_without_result(const Child& child) {
  throw Failure(
      matched_nothing(child)
          ? "the program lists it, but has no such benchmark; a name must not hold a line "
            "break, or change from run to run"
          : "the program wrote no result for it; its main() must leave either "
            "--benchmark_out and the file reporter, or the display reporter, as they are");
}

}  // namespace opbench::harness
