// This plays traces of calls with other work between them, under each of auto's policies.

#include <algorithm>
#include <iostream>
#include <random>

#include <fmt/format.h>

#include "harness/pairing/clock.h"
#include "opbench/ops/ops.h"
#include "results/judge/estimate.h"

namespace opbench {
namespace {

using harness::steady_ns;

constexpr std::array<const char*, 5> kRules{"always", "never", "ours", "linear", "grain:32768"};
constexpr int kBursts = 60;
constexpr int kRepetitions = 14;

// A burst is a pause, and then some calls back to back.
struct Burst {
  double pause_ns;
  const char* op;
  std::int64_t elements;
  int calls;
};

std::vector<Burst> make_trace(const std::vector<double>& pauses_ns, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const auto pick = [&](const auto& choices) { return choices[random() % choices.size()]; };
  std::vector<Burst> trace(kBursts);
  for (Burst& burst : trace) {
    burst = {pick(pauses_ns), pick(std::array{"relu", "sigmoid", "sqrt"}),
             std::int64_t{1024} << random() % 9, pick(std::array{1, 1, 3, 10, 100})};
  }
  return trace;
}

ops::Engine engine_for(const ops::Engine& engine, std::string_view rule) {
  if (rule == "always") return engine.with({.mode = ops::Mode::kAlways});
  if (rule == "never") return engine.with({.mode = ops::Mode::kNever});
  return engine.with({.policy = ops::parse_policy(rule)});
}

// Returns each burst's time.
std::vector<double> play(const std::vector<Burst>& trace, const ops::Engine& engine) {
  static const ops::Tensor input(ops::DType::kFloat32, ops::Shape{1 << 18});
  static ops::Tensor output(ops::DType::kFloat32, ops::Shape{1 << 18});
  std::vector<double> times;
  for (const Burst& burst : trace) {
    ops::ConstView x = input;
    ops::View y = output;
    x.shape = y.shape = ops::Shape{burst.elements};
    const std::array<ops::Output, 1> outputs{y};
    ops::Plan plan = ops::plan(engine, ops::find_operator(burst.op),
                               {ops::Pass::kForward, {&x, 1}, outputs, {}});
    harness::keep_busy(burst.pause_ns);
    const double start = steady_ns();
    for (int call = 0; call < burst.calls; ++call) plan.run();
    times.push_back(steady_ns() - start);
  }
  return times;
}

// Each rule plays the whole trace by itself, so that no other keeps its team awake. Half of the
// repetitions choose the better of always and never for each burst, and the other half are scored
// against that choice. The lesser of two noisy times would make every rule seem worse.
void report(const char* name, const std::vector<double>& pauses_ns, const ops::Engine& engine) {
  const std::vector<Burst> trace = make_trace(pauses_ns, 1);
  std::array<std::array<std::array<std::vector<double>, 2>, kBursts>, kRules.size()> times;
  std::array<std::size_t, kRules.size()> order{0, 1, 2, 3, 4};
  for (std::size_t repetition = 0; repetition < kRepetitions; ++repetition) {
    std::ranges::shuffle(order, std::mt19937_64(repetition));
    for (const std::size_t rule : order) {
      for (std::size_t i = 0; const double ns : play(trace, engine_for(engine, kRules[rule])))
        times[rule][i++][repetition % 2].push_back(ns);
    }
  }
  fmt::print("{:<22}", name);
  for (std::size_t rule = 0; rule < kRules.size(); ++rule) {
    double logs = 0;
    for (std::size_t i = 0; i < kBursts; ++i) {
      for (const std::size_t half : {0U, 1U}) {
        const auto ns = [&](std::size_t of, std::size_t in) {
          return results::median(times[of][i][in]);
        };
        logs += std::log(ns(rule, half) / ns(ns(0, 1 - half) < ns(1, 1 - half) ? 0 : 1, half));
      }
    }
    fmt::print("{:>12.3f}", std::exp(logs / (2 * kBursts)));
  }
  fmt::print("\n");
}

}  // namespace
}  // namespace opbench

int main() {
  try {
    const opbench::ops::Engine engine;
    fmt::print("{:<22}", "mean regret; pauses");
    for (const char* rule : opbench::kRules) fmt::print("{:>12}", rule);
    fmt::print("\n");
    opbench::report("0, 100 us, 10 ms", {0, 100e3, 10e6}, engine);
    opbench::report("0 to 50 ms", {0, 100e3, 1e6, 10e6, 50e6}, engine);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "tuner_trace: " << error.what() << '\n';
    return 2;
  }
}
