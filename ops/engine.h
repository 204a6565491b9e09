#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string_view>

#include "opbench/ops/task.h"
#include "opbench/ops/tuner.h"

namespace opbench::ops {

enum class Mode {
  kAlways,  // AlwaysOMP: every call uses the whole team.
  kAuto,    // The tuner chooses.
  kNever,   // NeverOMP: every call runs on the caller's thread.
};

inline constexpr std::array<std::string_view, 3> kModeNames{"always", "auto", "never"};

struct Settings {
  Mode mode = Mode::kAuto;
  int threads = 0;              // The team's size. 0 is OpenMP's default, cut to the CPU quota.
  std::optional<Isa> isa = {};  // By default the best, or the one that OPBENCH_ISA names.
};

// A call that has been checked and given its threads, to be run any number of times by one caller
// at a time. The tensors must outlive it.
class Plan {
 public:
  Plan(std::unique_ptr<Task> task, int threads) : task_(std::move(task)), threads_(threads) {}

  void run() { task_->run(threads_); }
  int threads() const { return threads_; }
  Workload workload() const { return task_->workload(); }

 private:
  std::unique_ptr<Task> task_;
  int threads_;
};

// Settings and a tuner. Copies share the tuner. Making one starts no thread and times nothing.
class Engine {
 public:
  // Throws Error for settings that this machine cannot run.
  explicit Engine(const Settings& settings = {},
                  std::shared_ptr<Tuner> tuner = std::make_shared<Tuner>());

  // An engine with other settings and the same tuner.
  Engine with(const Settings& settings) const { return Engine(settings, tuner_); }

  Plan plan(std::unique_ptr<Task> task) const;

  Isa isa() const { return *settings_.isa; }
  int team() const { return settings_.threads; }
  Tuner& tuner() const { return *tuner_; }

 private:
  Settings settings_;
  std::shared_ptr<Tuner> tuner_;
};

}  // namespace opbench::ops
