// This main() replaces Google Benchmark's. Under opbench it keeps the program alive, and runs short
// turns of its benchmarks on request; see docs/reference/protocol.md. Started alone, it does what
// BENCHMARK_MAIN() does. It is compiled with the user's program, so it is C++11, and works with
// Google Benchmark 1.5 and later.

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <locale>
#include <sstream>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

namespace {

using Run = benchmark::BenchmarkReporter::Run;

// A stream writes numbers alike in every locale, once it is told to.
template <class Number>
std::string text_of(Number number) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text.precision(12);
  text << number;
  return text.str();
}

std::string one_line(std::string text) {
  std::replace(text.begin(), text.end(), '\n', ' ');
  return text + '\n';
}

// Version 1.8 replaced a run's error with a skip, which is 1 for a message and 2 for an error.
template <class R>
auto refusal_of(const R& run, int /*preferred*/) -> decltype(run.skip_message) {
  const int skipped = static_cast<int>(run.skipped);
  return skipped == 0 ? "" : (skipped == 1 ? "skip " : "error ") + one_line(run.skip_message);
}

template <class R>
std::string refusal_of(const R& run, long /*otherwise*/) {
  return run.error_occurred ? "error " + one_line(run.error_message) : "";
}

// This reporter keeps one run of each benchmark: its fastest, or its median if that is all it
// gives.
class Collector : public benchmark::ConsoleReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& group) override {
    const bool follows_repetitions = has_repetitions_;
    has_repetitions_ = !group.empty() && group[0].run_type == Run::RT_Iteration;
    if (has_repetitions_) {
      runs.push_back(*std::min_element(group.begin(), group.end(), [](const Run& a, const Run& b) {
        return a.GetAdjustedRealTime() < b.GetAdjustedRealTime();
      }));
    }
    for (const Run& run : group) {
      if (!follows_repetitions && run.aggregate_name == "median") runs.push_back(run);
    }
  }

  std::vector<Run> runs;

 private:
  bool has_repetitions_ = false;
};

class Server {
 public:
  explicit Server(char* program) : program_(program) {
    std::stringstream lines;
    Collector lister;
    lister.SetOutputStream(&lines);
    set_flags({"--benchmark_list_tests=true"});
    benchmark::RunSpecifiedBenchmarks(&lister);
    set_flags({"--benchmark_list_tests=false", "--benchmark_out="});
    for (std::string name; std::getline(lines, name);) names_.push_back(name);
  }

  std::string answer(const std::string& request) {
    std::istringstream words(request);
    std::string verb;
    std::size_t number = 0;
    words >> verb >> number;
    if (verb == "list") return list();
    if (verb == "prepare" && number < names_.size()) return prepare(number);
    if (verb == "run") return run(number);
    return verb == "release" ? "ok\n" : "error unknown request " + request;
  }

 private:
  void set_flags(std::vector<std::string> flags) const {
    std::vector<char*> words{program_};
    for (std::string& flag : flags) words.push_back(&flag.front());
    int count = static_cast<int>(words.size());
    words.push_back(nullptr);
    benchmark::Initialize(&count, words.data());
  }

  std::string list() const {
    std::string lines;
    for (const std::string& name : names_) lines += "case " + name + '\n';
    return lines + "ok\n";
  }

  std::string prepare(std::size_t index) {
    const std::string& name = names_[index];
    std::string pattern = "--benchmark_filter=^";
    for (const char c : name) {
      if (std::string(R"(.[\()*+?{|^$)").find(c) != std::string::npos) pattern += '\\';
      pattern += c;
    }
    set_flags({pattern + '$'});
    namesakes_ = static_cast<std::size_t>(
        std::count(names_.begin(), names_.begin() + static_cast<std::ptrdiff_t>(index), name));
    uses_cpu_time_ = (name + '/').find("/real_time/") == std::string::npos &&
                     (name + '/').find("/manual_time/") == std::string::npos;
    call_seconds_ = 0;
    return "ok\n";
  }

  // Not every version takes a count of iterations, so the time that they should fill is given. The
  // search for that count warms the caches. The fastest of three parts escapes most interrupts.
  std::string run(std::size_t calls) {
    const std::size_t parts = std::min<std::size_t>(std::max<std::size_t>(calls, 1), 3);
    const double seconds =
        static_cast<double>(calls) * std::max(call_seconds_, 1e-10) / static_cast<double>(parts);
    set_flags(
        {"--benchmark_min_time=" + text_of(seconds), "--benchmark_repetitions=" + text_of(parts)});
    Collector collector;
    benchmark::RunSpecifiedBenchmarks(&collector);
    if (namesakes_ >= collector.runs.size()) return "error it reported no result\n";
    const Run& result = collector.runs[namesakes_];
    const std::string refusal = refusal_of(result, 0);
    if (!refusal.empty()) return refusal;  // NOLINT(performance-no-automatic-move)

    call_seconds_ = (uses_cpu_time_ ? result.GetAdjustedCPUTime() : result.GetAdjustedRealTime()) /
                    benchmark::GetTimeUnitMultiplier(result.time_unit);
    std::string lines =
        "time " + text_of(1e9 * call_seconds_) + "\nthreads " + text_of(result.threads) + '\n';
    for (const auto& counter : result.counters) {
      lines += "counter " + text_of(counter.second.value) + ' ' + one_line(counter.first);
      if (counter.first == "bytes_per_second")
        lines += "bytes " + text_of(counter.second.value * call_seconds_) + '\n';
    }
    return lines + "ok\n";
  }

  char* program_;
  std::vector<std::string> names_;
  std::size_t namesakes_ = 0;
  bool uses_cpu_time_ = true;
  double call_seconds_ = 0;
};

void serve(int socket, char* program) {
  fcntl(socket, F_SETFD, FD_CLOEXEC);
  Server server(program);
  // opbench sends one short line, and then waits for the answer.
  for (std::string reply = "opbench 1\n"; dprintf(socket, "%s", reply.c_str()) >= 0;) {
    std::string request(256, '\0');
    const ssize_t count = read(socket, &request.front(), request.size());
    if (count <= 0) return;
    reply = server.answer(request.substr(0, static_cast<std::size_t>(count)));
  }
}

}  // namespace

// It is weak, so that a program with a main() of its own keeps that, as with benchmark_main.
// NOLINTNEXTLINE(bugprone-exception-escape)
__attribute__((weak)) int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  if (const char* socket = std::getenv("OPBENCH_SOCKET")) {
    const int descriptor = std::atoi(socket);
    unsetenv("OPBENCH_SOCKET");
    serve(descriptor, argv[0]);
  } else {
    benchmark::RunSpecifiedBenchmarks();
  }
  return 0;
}
