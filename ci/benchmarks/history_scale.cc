// This generates nightlies of 20,000 cases in a new database, and times the commands that read it.
//
//   history_scale DATABASE NIGHTS [imported]

#include <fcntl.h>
#include <malloc.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <random>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "results/gate/imports.h"
#include "results/gate/writer.h"
#include "results/judge/estimate.h"

namespace opbench::results {
namespace {

constexpr std::size_t kCases = 20000;

// Each time has 3% noise of its own, and another 3% that all cases share. One case in a hundred
// gets 15% slower on some night.
class Nights {
 public:
  explicit Nights(int count) : count_(count) {}

  double slowdown(std::size_t i, int night) const {
    return i % 100 == 7 && night >= static_cast<int>(i / 100) * count_ / 200 ? 1.15 : 1;
  }

  double time_ns(std::size_t i, int night) {
    if (i == 0) shared_noise_ = noise();
    const auto elements = static_cast<double>(elements_of(i));
    const double serial = 30 + elements * (0.1 + static_cast<double>(i / 336 % 9) / 4);
    const std::array by_mode{2000 + serial / 2, std::min(serial, 2000 + serial / 2), serial};
    return by_mode[i % 3] * slowdown(i, night) * shared_noise_ * noise();
  }

  // Returns a night as a paired run would hand it to the database.
  Run whole(int night, bool has_samples) {
    Run run;
    for (std::size_t i = 0; i < kCases; ++i) {
      const Parameters params{{"op", fmt::format("operator{}", i / 336)},
                              {"pass", i / 168 % 2 == 0 ? "forward" : "backward"},
                              {"dtype", std::array{"float16", "bfloat16", "float32", "float64",
                                                   "int8", "uint8", "int32", "int64"}[i / 21 % 8]},
                              {"shape", std::to_string(elements_of(i))},
                              {"mode", std::array{"always", "auto", "never"}[i % 3]}};
      const double ns = time_ns(i, night);
      const double ratio = slowdown(i, night) * std::pow(noise(), 0.2);
      const Verdict verdict = night == 0    ? Verdict::kNew
                              : ratio > 1.1 ? Verdict::kSlower
                                            : Verdict::kSame;
      CaseResult& c = run.cases.emplace_back(
          CaseResult{case_name(params), params, verdict, Evidence::kPaired, "", ns, 1, "dense",
                     8 * params.elements(), Interval{ratio, ratio * 0.99, ratio * 1.01}, "build0"});
      const Series series{1, std::vector(40, ns)};
      for (int process = 0; has_samples && process < (verdict == Verdict::kSlower ? 16 : 1);
           ++process)
        c.trials.push_back({process, std::llround(1 + 1e5 / ns), series, series});
      if (i % 3 != 2) continue;
      const CaseResult& chosen = run.cases[i - 1];
      const double regret = *chosen.value / std::min(ns, *run.cases[i - 2].value);
      run.decisions.push_back({chosen.name,
                               chosen.params,
                               *run.cases[i - 2].value,
                               *chosen.value,
                               ns,
                               1,
                               {regret, regret * 0.99, regret * 1.01},
                               Ruling::kRight,
                               true});
    }
    return run;
  }

 private:
  static std::int64_t elements_of(std::size_t i) { return std::int64_t{784} << 2 * (i / 3 % 7); }
  double noise() { return std::exp(std::normal_distribution(0.0, 0.03)(random_)); }

  int count_;
  std::mt19937_64 random_{8};
  double shared_noise_ = 1;
};

// Only the first and last nights have samples, as if the others were pruned.
void add_night(Database& database, Nights& nights, int night, int count) {
  RunInfo info;
  info.suite = "nightly";
  info.git_commit = fmt::format("{:08x}", static_cast<unsigned>(night + 1) * 2654435761U);
  info.machine = {"Generated CPU", "L1 32K", 2, ""};
  info.build = {"builtin", fmt::format("build{}", night)};
  info.planned_cases = kCases;
  RunWriter writer(database, info);
  const Run run = nights.whole(night, night == 0 || night >= count - 1);
  writer.write(run.cases, run.decisions);
  writer.finish(600);
  database.run(
      "UPDATE run SET started = strftime('%Y-%m-%dT02:00:00Z', 'now', ? || ' days') WHERE id = ?",
      night - count, writer.id());
}

void generate(const std::string& file, int count, bool imported) {
  Database database = open_database(file, Database::Access::kWrite);
  database.script("PRAGMA synchronous = OFF");
  Nights nights(count);
  for (int night = 0; night < count; ++night) {
    const auto before = std::filesystem::file_size(file);
    add_night(database, nights, night, count);
    if (night == count - 1)
      fmt::print("the last night stored {:.2f} MB\n",
                 static_cast<double>(std::filesystem::file_size(file) - before) / 1e6);
  }
  if (!imported) return;
  database.run("UPDATE run SET command = 'import', build_id = NULL, imported_library = 'builtin'");
  const auto start = std::chrono::steady_clock::now();
  judge_imports(database, {count});
  fmt::print("judging the last import took {:.2f} s\n",
             std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}

// Prints a command's median time over several runs, and its peak memory.
void time_command(std::vector<std::string> words, const std::string& file, int runs) {
  const std::string title = fmt::to_string(fmt::join(words, " "));
  words.insert(words.begin(), HISTORY_PROGRAM);
  words.insert(words.end(), {"--db", file});
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  std::vector<double> seconds;
  rusage usage{};
  for (int i = 0; i < runs; ++i) {
    const auto start = std::chrono::steady_clock::now();
    const pid_t child = fork();
    if (child == 0) {
      dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
      _exit(execv(arguments[0], arguments.data()));
    }
    int status = 0;
    wait4(child, &status, 0, &usage);
    if (!WIFEXITED(status) || WEXITSTATUS(status) > 1) throw std::runtime_error(title + " failed");
    seconds.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  fmt::print("{:>8.3f} s {:>5} MB  {}\n", median(seconds), usage.ru_maxrss / 1000, title);
}

}  // namespace
}  // namespace opbench::results

int main(int argc, char** argv) {
  using namespace opbench::results;
  try {
    if (argc < 3) throw std::runtime_error("give: DATABASE NIGHTS [imported]");
    const std::string file = argv[1];
    if (!std::filesystem::exists(file)) generate(file, std::stoi(argv[2]), argc > 3);
    // A child starts out as large as its parent, so the parent gives memory back first.
    malloc_trim(0);
    time_command({"history", "operator9/forward/float32/784/auto"}, file, 9);
    time_command({"check"}, file, 3);
    time_command({"history", "*", "--format", "json"}, file, 1);
    time_command({"report", "--html", file + ".html"}, file, 1);
    std::filesystem::remove_all(file + ".site");
    time_command({"site", file + ".site"}, file, 1);
    if (argc > 3) return 0;
    {
      Database database = open_database(file, Database::Access::kWrite);
      const int count = database.value<int>("SELECT count(*) FROM runs").value();
      Nights nights(count);
      add_night(database, nights, count, count);
    }
    malloc_trim(0);
    fmt::print("with one more night:\n");
    time_command({"site", file + ".site"}, file, 1);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
