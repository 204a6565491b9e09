// This test plays random commit graphs on one database, with merges, squashes, rebases, reverts,
// force pushes, trailers, uncommitted changes, shallow clones and two compilers. It holds two
// invariants. A verdict is the same in a database that has only the runs of the commit's ancestors.
// And a run fails exactly if it is slower than an ancestor, and nobody has accepted that.

#include <cmath>
#include <random>

#include <fmt/ranges.h>

#include "harness/testing/model.h"
#include "harness/testing/scripted_project.h"
#include "results/gate/check.h"
#include "results/gate/prune.h"
#include "results/gate/waivers.h"

namespace opbench::harness {
namespace {

using results::Status;
using Times = std::map<std::string, double>;  // The key is the operator.

// A commit's index is greater than those of its parents.
class Graph {
 public:
  struct Node {
    std::vector<int> parents;
    Times times;
    Values trailers = {};  // Each names an operator.
    int reverts = -1;
  };

  int add(Node node) {
    nodes_.push_back(std::move(node));
    return static_cast<int>(nodes_.size()) - 1;
  }
  const Node& operator[](int commit) const { return nodes_.at(static_cast<std::size_t>(commit)); }

  bool descends(int commit, int ancestor) const {
    return commit == ancestor || std::ranges::any_of((*this)[commit].parents, [&](int parent) {
             return parent >= ancestor && descends(parent, ancestor);
           });
  }

  // Returns the commits that only `theirs` has, oldest first.
  std::vector<int> only_in(int theirs, int ours) const {
    std::vector<int> found;
    for (int commit = 0; commit <= theirs; ++commit) {
      if (descends(theirs, commit) && !descends(ours, commit)) found.push_back(commit);
    }
    return found;
  }

  // Returns `times` with a commit's change applied, or undone.
  Times with_change(Times times, int commit, bool is_undone = false) const {
    const Node& node = (*this)[commit];
    if (node.parents.size() != 1) return times;
    for (auto& [op, ns] : times) {
      const double factor = node.times.at(op) / (*this)[node.parents[0]].times.at(op);
      ns *= is_undone ? 1 / factor : factor;
    }
    return times;
  }

  results::GitHistory history(int head, bool is_shallow) const {
    results::GitHistory git{.is_shallow = is_shallow};
    std::set<int> reverted;
    for (int commit = static_cast<int>(nodes_.size()); commit-- > 0;) {
      const std::string id = std::to_string(commit);
      if (is_shallow && commit != head) continue;
      if (!descends(head, commit)) {
        git.others.insert(id);
        if (descends(commit, head)) git.descendants.insert(id);
        continue;
      }
      results::Commit& one = *git.commits.insert(git.commits.begin(), {id});
      for (const int parent : is_shallow ? std::vector<int>() : (*this)[commit].parents)
        one.parents.push_back(std::to_string(parent));
      if (reverted.contains(commit)) continue;
      reverted.insert((*this)[commit].reverts);
      for (const std::string& op : (*this)[commit].trailers)
        git.trailers.push_back({id, op + "/*"});
    }
    return git;
  }

 private:
  std::vector<Node> nodes_;
};

// This is a night, with what the model made of it.
struct Event {
  int commit = 0;
  Night night;
  bool is_then_accepted = false;
  Times promises =
      {};  // It was the first or the fastest of these operators, or they were accepted.
  std::set<std::string> is_first = {};
  std::set<std::string> accepted = {};
  std::set<std::string> red = {};
};

struct Situations {
  int passes = 0;
  int failures = 0;
  int approvals = 0;
  int beside_other_branches = 0;
};

class BranchSequence {
 public:
  BranchSequence(Databases& databases, unsigned seed, Situations& seen)
      : databases_(databases),
        history_(databases.history.emptied()),
        random_(seed),
        seen_(seen),
        is_shallow_(seed % 5 == 0),
        project_(databases.folder, static_cast<ScriptedProject::Kind>(seed % 3)) {}

  void play() {
    tips_["main"] = graph_.add({{}, {{"a", 1024}, {"b", 1024}}});
    night("main", false);
    for (int step = 0; step < 24 && !testing::Test::HasFailure(); ++step) {
      const std::string branch = any_branch();
      const int roll = pick(100);
      if (roll < 28) {
        commit(branch);
      } else if (roll < 62) {
        night(branch, pick(6) == 0);
      } else if (roll < 72) {
        fork(branch, step);
      } else if (roll < 76) {
        tell("prune");
        prune(history_.database(), 100'000, false);
      } else if (!is_shallow_ && roll < 82) {
        check(branch);
      } else if (!is_shallow_) {
        rewrite_or_join(branch, any_branch());
      }
    }
  }

  const std::string& story() const { return story_; }

 private:
  int pick(int choices) { return static_cast<int>(random_() % static_cast<unsigned>(choices)); }
  std::string any_branch() {
    return std::next(tips_.begin(), pick(static_cast<int>(tips_.size())))->first;
  }
  void tell(const std::string& event) { story_ += event + '\n'; }

  void advance(const std::string& branch, const char* how, const Graph::Node& node) {
    tips_[branch] = graph_.add(node);
    tell(fmt::format("{} {} on {}, after {}: {}, trailers {}", how, tips_[branch], branch,
                     node.parents, node.times, node.trailers));
  }

  std::string change(Times& times) {
    std::string op = pick(2) == 0 ? "a" : "b";
    times[op] *= std::ldexp(1, pick(3) - 1);
    return op;
  }

  void commit(const std::string& branch) {
    Graph::Node node{{tips_[branch]}, graph_[tips_[branch]].times};
    const std::string op = change(node.times);
    if (pick(4) == 0) node.trailers = {op};
    advance(branch, "commit", node);
  }

  // A shallow clone knows only the name of its branch. That is enough where a branch is first
  // measured at a commit that has a run.
  void fork(const std::string& branch, int step) {
    const std::string name = fmt::format("side{}", step);
    const std::vector<int>& parents = graph_[tips_[branch]].parents;
    tips_[name] = !is_shallow_ && !parents.empty() && pick(3) == 0 ? parents[0] : tips_[branch];
    tell(fmt::format("{} forks at {}", name, tips_[name]));
    if (!is_shallow_) return;
    night(branch, false);
    night(name, false);
  }

  void rewrite_or_join(const std::string& branch, const std::string& other) {
    const int tip = tips_[branch];
    const Graph::Node last = graph_[tip];
    const std::vector<int> theirs = graph_.only_in(tips_[other], tip);
    Graph::Node joined{{tip}, last.times};
    for (const int one : theirs) {
      joined.times = graph_.with_change(joined.times, one);
      std::ranges::copy(graph_[one].trailers, std::back_inserter(joined.trailers));
    }
    const int roll = pick(6);
    if (roll < 2 && !theirs.empty()) {
      advance(branch, "merge", {{tip, tips_[other]}, joined.times});
    } else if (roll == 2 && !theirs.empty()) {
      advance(branch, "squash", joined);
    } else if (roll == 3 && !theirs.empty()) {
      tips_[other] = tip;
      for (const int one : theirs) {
        advance(other, "rebase",
                {{tips_[other]},
                 graph_.with_change(graph_[tips_[other]].times, one),
                 graph_[one].trailers});
      }
    } else if (roll == 4 && last.parents.size() == 1) {
      advance(branch, "revert", {{tip}, graph_.with_change(last.times, tip, true), {}, tip});
    } else if (!last.parents.empty()) {
      tell("force push");
      tips_[branch] = last.parents[0];
      commit(branch);
    }
  }

  bool bears_on(const Event& earlier, const Event& later) const {
    return earlier.night.compiler == later.night.compiler &&
           (earlier.night.is_dirty ? later.night.is_dirty && earlier.commit == later.commit
                                   : graph_.descends(later.commit, earlier.commit));
  }

  bool comes_after(const Event& later, const Event& earlier) const {
    return &later != &earlier && bears_on(earlier, later) &&
           (!bears_on(later, earlier) || &later > &earlier);
  }

  // Returns the least time that an ancestor has promised, and that nobody has let go since.
  std::optional<double> promise_to(const Event& tonight, const std::string& op) const {
    std::optional<double> least;
    for (const Event& event : events_) {
      const auto lets_it_go = [&](const Event& other) {
        return bears_on(other, tonight) &&
               ((other.accepted.contains(op) && comes_after(other, event)) ||
                (event.is_first.contains(op) && other.promises.contains(op) &&
                 comes_after(event, other)));
      };
      if (bears_on(event, tonight) && event.promises.contains(op) &&
          std::ranges::none_of(events_, lets_it_go))
        least = std::min(least.value_or(HUGE_VAL), event.promises.at(op));
    }
    return least;
  }

  bool is_approved(const Event& tonight, const std::string& op) const {
    return std::ranges::any_of(tonight.night.git.trailers, [&](const results::Trailer& trailer) {
      return trailer.pattern == op + "/*" && std::ranges::none_of(events_, [&](const Event& event) {
               return bears_on(event, tonight) && !event.red.contains(op) &&
                      graph_.descends(event.commit, std::stoi(trailer.commit));
             });
    });
  }

  // Fills in the event, and returns the status that its night must have.
  Status foresee(Event& event) {
    Status status = Status::kClean;
    for (const auto& [op, kernel] : event.night.code) {
      const std::optional<double> promise = promise_to(event, op);
      const bool is_slower = promise && kernel.ns > *promise;
      const bool has_trailer = is_slower && is_approved(event, op);
      seen_.approvals += has_trailer ? 1 : 0;
      if (is_slower && !has_trailer) status = Status::kFindings;
      if (is_slower)
        (has_trailer || event.is_then_accepted ? event.accepted : event.red).insert(op);
      if (!promise) event.is_first.insert(op);
      if (!promise || event.accepted.contains(op) ||
          (kernel.ns < *promise && !event.night.is_dirty))
        event.promises[op] = kernel.ns;
    }
    return status;
  }

  results::Run run(Reused& database, const Event& event) {
    const std::int64_t number = project_.run(database, event.night);
    results::Run made = read_run(database.database(), number);
    made.strictness.emplace();
    if (event.is_then_accepted && summarise(made).status == Status::kFindings)
      results::accept(database.database(), {"*", "model", "a team", "meant"}, number);
    return made;
  }

  Reused& replay(const std::function<bool(const Event&)>& is_meant) {
    Reused& alone = databases_.other.emptied();
    for (const Event& event : events_) {
      if (is_meant(event)) run(alone, event);
    }
    return alone;
  }

  static std::string verdicts_of(const results::Run& run) {
    std::string text;
    for (const CaseResult& c : run.cases) {
      text += fmt::format(" {} {}{} against {:.6}", c.params["op"], name_of(c.verdict),
                          holds(c.waiver) ? " accepted" : "",
                          c.ratio ? fmt::format("{:.3g}", *c.value / c.ratio->estimate) : "none");
    }
    return text;
  }

  void night(const std::string& branch, bool is_dirty) {
    Event event{tips_[branch], {}, pick(3) == 0};
    Times times = graph_[event.commit].times;
    if (is_dirty) change(times);
    const bool is_clang = !events_.empty() && pick(5) == 0;
    for (const auto& [op, ns] : times) event.night.code[op].ns = is_clang ? ns / 2 : ns;
    event.night.compiler = is_clang ? "clang version 14.0.6" : "GCC 12.2.0";
    event.night.git = graph_.history(event.commit, is_shallow_);
    event.night.branch = branch;
    event.night.is_dirty = is_dirty;

    const Status foreseen = foresee(event);
    const results::Run made = run(history_, event);
    tell(fmt::format("run {} of {}{} on {} by {}, {}:{}{}", made.info.number, event.commit,
                     is_dirty ? "+" : "", branch, event.night.compiler, times, verdicts_of(made),
                     event.is_then_accepted ? "; then accept" : ""));
    EXPECT_EQ(summarise(made).status, foreseen);
    ++(foreseen == Status::kClean ? seen_.passes : seen_.failures);
    const auto is_ancestor = [&](const Event& earlier) { return bears_on(earlier, event); };
    if (!is_shallow_ && !std::ranges::all_of(events_, is_ancestor)) {
      ++seen_.beside_other_branches;
      EXPECT_EQ(verdicts_of(made), verdicts_of(run(replay(is_ancestor), event)));
    }
    events_.push_back(event);
  }

  void check(const std::string& branch) {
    const results::GitHistory git = graph_.history(tips_[branch], false);
    results::GateQuery query{.strictness = results::Strictness(), .viewpoint = {{}, git.others}};
    for (const results::Commit& one : git.commits) query.viewpoint.ancestors.insert(one.id);
    const results::Run shown = read_gate(history_.database(), query);
    tell(fmt::format("check on {} shows run {}", branch, shown.info.number));
    Reused& alone =
        replay([&](const Event& event) { return graph_.descends(tips_[branch], event.commit); });
    EXPECT_EQ(verdicts_of(shown), verdicts_of(read_gate(alone.database(), query)));
  }

  Databases& databases_;
  Reused& history_;
  std::mt19937 random_;
  Situations& seen_;
  bool is_shallow_;
  ScriptedProject project_;
  Graph graph_;
  std::map<std::string, int> tips_;
  std::vector<Event> events_;
  std::string story_;
};

using BranchModel = testing::TestWithParam<unsigned>;

TEST_P(BranchModel, OnlyAncestorsCountAndNoSlowdownAgainstOnePasses) {
  Situations seen;
  if (!play_sequences<BranchSequence>(GetParam(), 300, seen)) return;
  fmt::print("{} nights passed and {} failed; {} had other branches beside them; {} approvals\n",
             seen.passes, seen.failures, seen.beside_other_branches, seen.approvals);
  EXPECT_GT(seen.failures, seen.passes / 20);
  EXPECT_GT(seen.beside_other_branches, seen.passes / 4);
  EXPECT_GT(seen.approvals, 0);
}

INSTANTIATE_TEST_SUITE_P(Parts, BranchModel, testing::Range(0U, kParts));

}  // namespace
}  // namespace opbench::harness
