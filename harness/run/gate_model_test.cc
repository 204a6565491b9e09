// This test plays random sequences of nights and of what happens between them. A model knows the
// true times, and says whether a slowdown that nobody has accepted or muted lies anywhere in what a
// case runs or reads. While one does, no night and no `check` may exit with 0. Only a case that the
// report calls inconclusive, or that a budget has left out, may pass, and not with a bare PASS.

#include <random>
#include <set>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "harness/names.h"
#include "harness/run/attempt.h"
#include "harness/testing/model.h"
#include "harness/testing/scripted_project.h"
#include "results/gate/check.h"
#include "results/gate/imports.h"
#include "results/gate/merge.h"
#include "results/gate/prune.h"
#include "results/gate/waivers.h"
#include "results/gate/writer.h"
#include "results/judge/coverage.h"
#include "results/report/headline.h"
#include "results/store/imports.h"
#include "results/testing/examples.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

using results::Status;
using Kind = Accident::Kind;

std::string op_of(const std::string& name) { return name.substr(0, name.find('/')); }

// A rename turns "b" into "b_new", or back.
std::string renamed(const std::string& name) {
  return name[1] == '_' ? name.substr(0, 1) + name.substr(5)
                        : name.substr(0, 1) + "_new" + name.substr(1);
}

std::string first_name(const std::string& name) { return name[1] == '_' ? renamed(name) : name; }

// The model records what the gate owes its users, by each case's first name.
struct Model {
  std::map<std::string, double> promised_ns = {};  // Each case must keep this time.
  std::set<std::string> let_go = {};               // The absence of these is accepted.
  std::set<std::string> red = {};                  // A night has called these slower.
  std::set<std::string> muted_ops = {};

  bool exceeds(const std::string& name, double ns) const {
    const auto promised = promised_ns.find(first_name(name));
    return promised != promised_ns.end() && ns > 1.1 * promised->second &&
           !let_go.contains(first_name(name)) && !muted_ops.contains(op_of(name));
  }

  Values find_slowdowns(const ScriptedCode& code) const {
    Values names;
    for (const auto& [name, ns] : times_of(code)) {
      if (exceeds(name, ns)) names.push_back(name);
    }
    return names;
  }

  bool must_stay_red(const ScriptedCode& code) const {
    return std::ranges::any_of(times_of(code), [&](const auto& entry) {
      return red.contains(first_name(entry.first)) && exceeds(entry.first, entry.second);
    });
  }
};

// This counts how often the test met each situation, so that it cannot pass by meeting none.
struct Seen {
  int nights = 0;
  int verdicts_on_slowdowns = 0;
  int bare_passes = 0;
};

class Sequence {
 public:
  Sequence(Databases& databases, unsigned seed, Seen& seen)
      : databases_(databases),
        history_(databases.history.emptied()),
        random_(seed),
        seen_(seen),
        kind_(static_cast<ScriptedProject::Kind>(seed % 3)),
        project_(databases.folder, kind_) {}

  void play() {
    night(Kind::kNone);
    for (int step = 0; step < 10 && !testing::Test::HasFailure(); ++step) {
      const int roll = pick(100);
      if (roll < 34) {
        change_code();
      } else if (roll < 72) {
        night(pick(2) == 0 ? Kind::kNone : static_cast<Kind>(1 + pick(7)));
      } else {
        between_nights();
      }
    }
  }

  const std::string& story() const { return story_; }

 private:
  int pick(int choices) { return static_cast<int>(random_() % static_cast<unsigned>(choices)); }
  std::string any_op() {
    return std::next(code_.begin(), pick(static_cast<int>(code_.size())))->first;
  }
  Database& database() { return history_.database(); }
  void tell(const std::string& event) { story_ += event + '\n'; }

  fs::path run_shard(const Night& night, bool from_nothing) {
    if (from_nothing) {
      project_.run(databases_.other.emptied(), night);
      return databases_.other.database().file();
    }
    fs::path file = databases_.folder / fmt::format("shard-{}.db", night.shard.number);
    const fs::path archive = fs::path(file) += ".libraries";
    fs::remove_all(archive);
    if (exists(history_.archive()))
      fs::copy(history_.archive(), archive, fs::copy_options::recursive);
    fs::copy_file(database().file(), file, fs::copy_options::overwrite_existing);
    Reused shard(file);
    project_.run(shard, night);
    return file;
  }

  void change_code() {
    const std::string op = any_op();
    ScriptedKernel& kernel = code_[op];
    const int roll = pick(15);
    if (roll == 14) {
      kernel.variable_factor *= 8;
    } else if (roll == 13) {
      kernel.tool_factor /= 3;
    } else if (roll >= 10) {
      (roll == 10 ? kernel.data_factor : kernel.tool_factor) *= 1.2;
    } else if (roll < 4) {
      kernel.ns *= roll < 2 ? 1.2 : 3;
    } else if (roll == 4) {
      kernel = {.has_modes = kernel.has_modes, .variable_factor = kernel.variable_factor};
    } else if (roll == 5) {
      kernel.ns /= 3;
    } else if (roll < 8) {
      code_.begin()->second.goes_parallel = !code_.begin()->second.goes_parallel;
    } else if (roll == 8) {
      code_.begin()->second.auto_factor *= 1.2;
    } else {
      auto entry = code_.extract(op);
      entry.key() = op_of(renamed(op + '/'));
      code_.insert(std::move(entry));
    }
    std::string times;
    for (const auto& [name, ns] : times_of(code_)) times += fmt::format(" {}={:.0f}", name, ns);
    tell(fmt::format("code, by change {}:{}", roll, times));
  }

  void between_nights() {
    const int roll = pick(23);
    if (roll >= 20) {
      lose_baselines(roll - 20);
    } else if (roll < 3) {
      tell(roll == 0 ? "the archived inputs are deleted" : "the archive is deleted");
      fs::remove_all(history_.archive() / (roll == 0 ? "inputs" : ""));
    } else if (roll < 7) {
      accept();
    } else if (roll < 9) {
      mute();
    } else if (roll < 11) {
      store_unjudged(pick(2) == 0 ? "sweep" : "compare");
    } else if (roll < 12) {
      tell("prune");
      prune(database(), 0, false);
    } else if (roll < 14) {
      import();
    } else if (roll < 16) {
      merge_stranger();
    } else if (roll < 18) {
      night_in_shards();
    } else {
      narrow_run();
    }
    check();
  }

  // Each of these nights has nothing to compare with, or stores nothing.
  void lose_baselines(int how) {
    if (how == 0) {
      tell("a night dies before it has stored anything");
      begin_attempt(database().file(), "model");
      EXPECT_THROW(check_attempts(database(), ""), std::runtime_error);
      night(Kind::kNone);
      EXPECT_NO_THROW(check_attempts(database(), ""));
    } else if (how == 1 && !results::Archive(database().file()).hashes().empty()) {
      tell("a night finds the archive without its database");
      Reused& empty = databases_.other.emptied();
      fs::copy(history_.archive(), empty.archive(), fs::copy_options::recursive);
      for (int again = 0; again < 2; ++again)
        EXPECT_THROW(project_.run(empty, {code_}), std::runtime_error);
    } else if (how == 2 && kind_ != ScriptedProject::Kind::kLibrary) {
      tell("a night has a new name for its program");
      EXPECT_THROW(project_.run(history_, {.code = first_, .name = "model-2"}), std::runtime_error);
    }
  }

  void night(Kind kind) {
    const Accident accident{kind, any_op(), 1 + pick(kind == Kind::kKill ? 6 : 2)};
    tell(fmt::format("night, accident {} to {} at {}", static_cast<int>(kind), accident.op,
                     accident.jobs));
    finish_night(project_.run(history_, {code_, accident}));
    check();
  }

  void finish_night(std::int64_t number) {
    ++seen_.nights;
    tested_ = code_;
    const results::Run run = read_run(database(), number);
    learn_from(run);
    judge("the night", run);
  }

  // A finding's own command measures one operator of the code that the last night tested.
  void narrow_run() {
    const std::string op =
        std::next(tested_.begin(), pick(static_cast<int>(tested_.size())))->first;
    tell("a run of " + op);
    learn_from(read_run(database(), project_.run(history_, {.code = tested_, .only_op = op})));
  }

  void night_in_shards() {
    const std::string label = project_.next_hour();
    const bool loses_history = pick(3) == 0;
    tell(fmt::format("a night in shards{}", loses_history ? ", the second from nothing" : ""));
    std::vector<fs::path> files;
    for (const int shard : {1, 2}) {
      files.push_back(run_shard({.code = code_, .shard = {shard, 2}, .label = label},
                                shard == 2 && loses_history));
    }
    finish_night(results::merge(database(), files).at(0).info.number);
  }

  // Merges someone else's history, which began with far slower code and has got faster since.
  void merge_stranger() {
    tell("another database is merged");
    Reused& theirs = databases_.other.emptied();
    ScriptedCode slower = code_;
    for (auto& entry : slower) entry.second.ns *= 5;
    project_.run(theirs, {slower});
    project_.run(theirs, {code_});
    results::merge(database(), {theirs.database().file()});
    finish_night(database().value<std::int64_t>("SELECT max(run) FROM runs").value());
  }

  void store_unjudged(const std::string& command) {
    tell(command);
    RunInfo info;
    info.command = command;
    info.build = {"model", command};
    results::RunWriter writer(database(), info);
    const Parameters params = results::example_params(any_op(), "auto", 8);
    const Verdict verdict = command == "sweep" ? Verdict::kNew : Verdict::kFaster;
    writer.write({{{.name = case_name(params), .params = params, .verdict = verdict, .value = 1}}},
                 {});
    writer.finish(1);
    project_.date(database(), writer.lineage().head().number);
  }

  // Imports a run of another program, which has no slowdown.
  void import() {
    tell("import");
    results::Imported imported{.library = "program", .date = project_.next_hour()};
    imported.uuid = imported.date;
    imported.cases.push_back({.name = "f", .value = 50});
    judge_imports(database(), {store_imported(database(), imported, "")});
  }

  void accept() {
    const std::string pattern = pick(2) == 0 ? "*" : any_op() + "/*";
    tell("accept " + pattern);
    try {
      for (const auto& one :
           results::accept(database(), {pattern, "model", "a team", "meant"}, {})) {
        if (one.verdict == "wrong") continue;
        model_.red.erase(first_name(one.name));
        if (one.was_timed) {
          model_.promised_ns[first_name(one.name)] =
              times_of(project_.code_of(database(), one.run)).at(one.name);
        } else {
          model_.let_go.insert(first_name(one.name));
        }
      }
    } catch (const InputError& error) {
      tell(error.what());
    }
  }

  void mute() {
    const std::string op =
        std::next(tested_.begin(), pick(static_cast<int>(tested_.size())))->first;
    const bool ends = model_.muted_ops.erase(op) > 0;
    if (!ends) model_.muted_ops.insert(op);
    tell((ends ? "unmute " : "mute ") + op);
    results::mute(database(), {op + "/*", "", "a team", "later"},
                  ends ? "2000-01-01" : "9999-01-01");
  }

  void learn_from(const results::Run& run) {
    const std::map<std::string, double> times = times_of(tested_);
    for (const CaseResult& c : run.cases) {
      const bool is_settled = !database().value<int>(
          "SELECT 1 FROM unmeasured WHERE run = ? AND case_name = ?", run.info.number, c.name);
      if (!c.value || !is_settled) continue;
      const double ns = times.at(c.name);
      const std::string name = first_name(c.name);
      double& promised = model_.promised_ns.try_emplace(name, ns).first->second;
      model_.let_go.erase(name);
      if (coverage_of(c) != results::Coverage::kCompared) continue;
      if (c.verdict == Verdict::kFaster) promised = std::min(promised, ns);
      if (c.verdict == Verdict::kSlower) {
        EXPECT_GT(ns, 1.03 * promised) << "the gate cried wolf over " << c.name;
        model_.red.insert(name);
      } else {
        model_.red.erase(name);
      }
    }
  }

  void check() { judge("check", read_gate(database(), {.strictness = results::Strictness()})); }

  // Returns whether the latest run that planned the case says itself that it has no verdict on it.
  bool is_undecided(const std::string& name) {
    return database().value<int>(
               "SELECT is_undecided FROM (SELECT run, TRUE AS is_undecided FROM left_out WHERE "
               "case_name = ?1"
               " UNION ALL SELECT run, coverage = 'inconclusive' FROM verdicts WHERE case_name = "
               "?1)"
               " JOIN runs USING (run) WHERE command = 'run' ORDER BY started DESC",
               name) == 1;
  }

  void judge(const char* who, results::Run run) {
    run.strictness.emplace();
    const results::Summary summary = summarise(run);
    const auto [word, text, more] = headline(run, summary);
    tell(fmt::format("  {}, run {}: {} {}", who, run.info.number, word, text));
    seen_.bare_passes += word == "PASS" ? 1 : 0;
    const Values slowdowns = model_.find_slowdowns(tested_);
    if (slowdowns.empty()) return;
    ++seen_.verdicts_on_slowdowns;
    EXPECT_NE(word, "PASS") << who << " passed over " << slowdowns[0];
    for (const std::string& name : summary.status == Status::kClean ? slowdowns : Values())
      EXPECT_TRUE(is_undecided(name)) << who << " exited with 0 over " << name;
    if (model_.must_stay_red(tested_)) {
      EXPECT_NE(summary.status, Status::kClean) << who << " let a red case turn green";
    }
  }

  Databases& databases_;
  Reused& history_;
  std::mt19937 random_;
  Seen& seen_;
  ScriptedProject::Kind kind_;
  ScriptedProject project_;
  const ScriptedCode first_{{"a", {.has_modes = true}}, {"b", {}}, {"c", {}}};
  ScriptedCode code_ = first_;
  ScriptedCode tested_;  // This is the code as the last night found it.
  Model model_;
  std::string story_;
};

using GateModel = testing::TestWithParam<unsigned>;

TEST_P(GateModel, NoNightAndNoCheckPassesOverASlowdown) {
  Seen seen;
  if (!play_sequences<Sequence>(GetParam(), 1500, seen)) return;
  fmt::print("{} nights; {} verdicts with a slowdown in the code, {} bare passes without\n",
             seen.nights, seen.verdicts_on_slowdowns, seen.bare_passes);
  EXPECT_GT(seen.verdicts_on_slowdowns, seen.nights / 2);
  EXPECT_GT(seen.bare_passes, seen.nights / 2);
}

INSTANTIATE_TEST_SUITE_P(Parts, GateModel, testing::Range(0U, kParts));

}  // namespace
}  // namespace opbench::harness
