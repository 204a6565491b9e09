#include "harness/bisect/search.h"

#include <algorithm>
#include <memory>

#include <fmt/format.h>

#include "harness/measure/schedule.h"
#include "harness/system/interrupt.h"

namespace opbench::harness {
namespace {

using results::BisectStep;

// One wrong answer sends the whole search astray, so an inconclusive commit is tried again.
constexpr int kAttempts = 3;

class Search {
 public:
  Search(const BisectRequest& request, const Checkout& checkout, const Subject& good,
         const Worktree& good_tree, Group group)
      : request_(request),
        checkout_(checkout),
        good_(good),
        good_versions_(versions_in(good_tree.path(), checkout.root)),
        group_(std::move(group)) {}

  BisectStep try_commit(Worktree& tree, const std::string& commit) const {
    BisectStep step{commit, checkout_.subject_of(commit), "skip"};
    try {
      tree.check_out(commit);
      judge(*build_subject(tree, checkout_, request_.recipe, request_.workers), tree, step);
    } catch (const InputError& error) {
      step.note = error.what();
    }
    check_interrupts();
    request_.say(describe(step));
    return step;
  }

 private:
  void judge(const Subject& candidate, const Worktree& tree, BisectStep& step) const {
    if (!candidate.has(group_[0])) throw InputError("its build lacks the case");
    if (const auto library = replaced_library(good_.artifact, candidate.artifact);
        !library.empty()) {
      throw InputError(fmt::format(
          "its build replaced {}, which the good one needs too; name it with --with", library));
    }
    Schedule schedule{request_.limits, request_.workers,
                      [](const Progress& /*progress*/) { check_interrupts(); }};
    Tracker tracker(candidate, {good_versions_, versions_in(tree.path(), checkout_.root)},
                    request_.workers);
    schedule.tracker = &tracker;
    const auto pairing_of = [&](const Case& /*c*/) {
      return pair_builds(good_.artifact, candidate.artifact);
    };
    for (int attempt = 0; attempt < kAttempts; ++attempt) {
      const CaseResult result =
          measure(candidate, pair_cases({group_}, pairing_of), schedule).cases.at(0);
      step.ratio = result.ratio;
      step.note = result.note;
      if (result.verdict == Verdict::kSlower) step.verdict = "bad";
      if (result.verdict == Verdict::kSame || result.verdict == Verdict::kFaster ||
          result.verdict == Verdict::kLayout)
        step.verdict = "good";
      // A pair cannot clear a commit whose change it does not see.
      if (step.verdict == "good" && result.gap != Gap::kNone) step.verdict = "skip";
      // The search is for a slowdown, which a changed result is not.
      if (result.verdict == Verdict::kChanged) step.verdict = "good";
      if (result.verdict != Verdict::kInconclusive) return;
    }
  }

  const BisectRequest& request_;
  const Checkout& checkout_;
  const Subject& good_;
  VersionOf good_versions_;
  Group group_;
};

// Returns the earliest commit known to be slow, and the uncleared ones before it, newest first.
std::vector<BisectStep> suspects_of(const Worktree& tree, const std::vector<BisectStep>& steps) {
  std::vector<BisectStep> suspects;
  for (const std::string& commit : split(
           tree.git({"rev-list", "refs/bisect/bad", "--not", "--glob=refs/bisect/good-*"}), "\n")) {
    const auto tried = std::ranges::find(steps, commit, &BisectStep::commit);
    suspects.push_back(tried == steps.end() ? BisectStep{commit, ""} : *tried);
  }
  return suspects;
}

}  // namespace

results::Bisection find_first_slow_commit(BisectRequest request) {
  const Checkout checkout = Checkout::find();
  const std::string good = at("--good", [&] { return checkout.commit_of(request.good); });
  const std::string bad = at("--bad", [&] { return checkout.commit_of(request.bad); });
  checkout.check_order(good, bad);

  std::unique_ptr<Subject> present;
  if (Recipe& recipe = request.recipe; exists(recipe.file)) try {
      present = open_subject({recipe.file}, request.workers, recipe.options);
      recipe.options = options_for_commits(*present, checkout);
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
      // It may run only once it is built, and then brings its own packages.
    }
  const auto protect_present = [&](Worktree& tree) {
    if (!present) return;
    results::Artifact artifact = present->artifact;
    tree.protect(artifact);
  };

  const DeferredInterrupts deferred;
  // The good commit keeps a tree of its own, and with it the shared libraries that it builds.
  Worktree good_tree(checkout, good);
  protect_present(good_tree);
  request.say(fmt::format("building the good commit, {:.8}", good));
  const auto base = at("--good " + request.good, [&] {
    return build_subject(good_tree, checkout, request.recipe, request.workers);
  });
  const Group group{base->find(request.name)};
  const Search search(request, checkout, *base, good_tree, group);

  Worktree tree(checkout, bad);
  protect_present(tree);
  results::Bisection bisection{group[0].name, {search.try_commit(tree, bad)}, {}};
  if (const BisectStep& last = bisection.steps[0]; last.verdict != "bad") {
    throw InputError(last.verdict == "skip"
                         ? fmt::format("--bad {}: {}", request.bad, last.note)
                         : fmt::format("--bad {} is not slower than --good {} by the threshold, so "
                                       "there is nothing to search for",
                                       request.bad, request.good));
  }
  tree.git({"bisect", "start", "--no-checkout", bad, good, "--"});
  const auto is_untried = [](const BisectStep& step) { return step.verdict.empty(); };
  for (;;) {
    bisection.suspects = suspects_of(tree, bisection.steps);
    if (std::ranges::none_of(bisection.suspects, is_untried)) return bisection;
    const BisectStep step = search.try_commit(tree, tree.git({"rev-parse", "BISECT_HEAD"}));
    bisection.steps.push_back(step);
    try {
      tree.git({"bisect", step.verdict, step.commit});
    } catch (const std::runtime_error&) {
      // Git also reports failure when a step leaves only skipped commits.
      if (std::ranges::any_of(suspects_of(tree, bisection.steps), is_untried)) throw;
    }
  }
}

}  // namespace opbench::harness
