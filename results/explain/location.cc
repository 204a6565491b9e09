#include "results/explain/location.h"

#include <algorithm>
#include <cmath>
#include <span>

#include <fmt/format.h>

#include "results/report/units.h"

namespace opbench::results {
namespace {

constexpr double kLeastGainedShare = 0.5;
constexpr double kNearlyMost = 0.8;
// A function with this much of the time holds the loss, even if its share has not grown.
constexpr double kDominantShare = 0.75;
constexpr double kStandardErrors = 3;
// A function is new if it had less than these shares of its present time, and of the baseline's.
constexpr double kNewShare = 0.02;
constexpr double kUnseenShare = 0.002;

// This is what is left of a stack below the latest step.
struct Tail {
  std::span<const std::string> names;
  double ns = 0;
};

using Tails = std::vector<Tail>;

struct Presence {
  double ns = 0;
  double depth_ns = 0;  // Each sample counts by how far down the function lies.
};

std::map<std::string_view, Presence> functions_in(const Tails& tails) {
  std::map<std::string_view, Presence> functions;
  for (const auto& [names, ns] : tails) {
    for (auto name = names.begin(); name != names.end(); ++name) {
      if (std::find(names.begin(), name, *name) != name) continue;
      functions[*name].ns += ns;
      functions[*name].depth_ns += ns * static_cast<double>(name - names.begin());
    }
  }
  return functions;
}

// The empty name stands for the step's own code.
std::string_view head_of(const Tail& tail) {
  return tail.names.empty() ? std::string_view() : tail.names[0];
}

std::map<std::string_view, double> callees_in(const Tails& tails) {
  std::map<std::string_view, double> callees;
  for (const Tail& tail : tails) callees[head_of(tail)] += tail.ns;
  return callees;
}

double time_of(const Tails& tails) {
  double ns = 0;
  for (const Tail& tail : tails) ns += tail.ns;
  return ns;
}

// A recursive function counts from its innermost call.
Tails below(const Tails& tails, std::string_view name) {
  Tails rest;
  for (const auto& [names, ns] : tails) {
    const auto last = std::find(names.rbegin(), names.rend(), name);
    if (last != names.rend()) rest.push_back({{last.base(), names.end()}, ns});
  }
  return rest;
}

// Returns the baseline's work that the candidate no longer does in the same place. A new function
// may be that work under another name, or wrapped in another call.
Tails moved_work(const Tails& theirs, const Tails& ours) {
  auto before = callees_in(theirs);
  auto now = callees_in(ours);
  Tails moved;
  for (const Tail& tail : theirs) {
    const double share = 1 - now[head_of(tail)] / before[head_of(tail)];
    if (share > 0) moved.push_back({tail.names, share * tail.ns});
  }
  return moved;
}

class Descent {
 public:
  explicit Descent(const Explanation& evidence)
      : before_(evidence.baseline), now_(evidence.candidate) {
    for (const auto& [names, share] : before_.stacks)
      theirs_.push_back({names, before_.ns_of(share)});
    for (const auto& [names, share] : now_.stacks) ours_.push_back({names, now_.ns_of(share)});
  }

  double lost_ns() const { return now_.ns_of(1) - before_.ns_of(1); }

  // Goes down to the nearest of the functions that have gained most, if they have gained enough.
  std::optional<CallStep> next() {
    auto before = functions_in(theirs_);
    const auto now = functions_in(ours_);
    Tails moved = moved_work(theirs_, ours_);
    std::multimap<double, CallStep> by_depth;
    const auto callees = callees_in(ours_);
    double most_ns = 0;
    for (const auto& [name, presence] : now) {
      const bool is_new =
          before[name].ns < std::min(kNewShare * presence.ns, before_.ns_of(kUnseenShare));
      const CallStep step{std::string(name), is_new ? time_of(moved) : before[name].ns, presence.ns,
                          is_new};
      if (!has_gained(step)) continue;
      by_depth.emplace(presence.depth_ns / presence.ns, step);
      // What a new function further down has replaced shows only from its caller.
      if (is_new && !callees.contains(name)) continue;
      most_ns = std::max(most_ns, step.now_ns - step.before_ns);
    }
    const auto nearest = std::ranges::find_if(by_depth, [&](const auto& entry) {
      return entry.second.now_ns - entry.second.before_ns >= kNearlyMost * most_ns;
    });
    if (nearest == by_depth.end()) return std::nullopt;
    CallStep best = nearest->second;
    for (const auto& [name, ns] : callees_in(moved)) {
      if (best.is_new && !is_within_new_ && ns > best.before_ns / 2 &&
          ns > kNewShare * best.now_ns && !now.contains(name))
        best.replaced = name;
    }
    for (Tail& tail : moved) {
      if (!tail.names.empty() && !now.contains(tail.names[0])) tail.names = tail.names.subspan(1);
    }
    is_within_new_ = best.is_new && best.replaced.empty();
    theirs_ = best.is_new ? moved : below(theirs_, best.name);
    ours_ = below(ours_, best.name);
    return best;
  }

 private:
  // The times are the gate's, spread over the samples. A share that has not grown shows nothing.
  bool has_gained(const CallStep& step) const {
    const double before = std::min(step.before_ns / before_.ns_of(1), 1.0);
    const double now = std::min(step.now_ns / now_.ns_of(1), 1.0);
    const double error =
        std::sqrt(before * (1 - before) / before_.samples + now * (1 - now) / now_.samples);
    return step.now_ns - step.before_ns >= kLeastGainedShare * lost_ns() &&
           (now >= kDominantShare || now - before > kStandardErrors * error);
  }

  const Profile& before_;
  const Profile& now_;
  Tails theirs_;
  Tails ours_;
  bool is_within_new_ = false;  // The latest step stands for nothing of the baseline's.
};

// Returns the line with the most time, among the calls of one callee if the function has any.
std::string line_in(const Function& function, const std::string& callee) {
  const bool calls_it = std::ranges::any_of(
      function.lines, [&](const auto& entry) { return entry.first.first == callee; });
  std::map<std::string, double> shares;
  for (const auto& [place, share] : function.lines) {
    if ((!calls_it || callee.empty() || place.first == callee) && !place.second.empty())
      shares[place.second] += share;
  }
  const auto most =
      std::ranges::max_element(shares, {}, [](const auto& entry) { return entry.second; });
  return most == shares.end() ? "" : most->first;
}

// These are compiled into the code under test, but are not its authors'.
bool is_glue(const std::string& name) {
  const auto starts_it = [&](const char* start) { return name.starts_with(start); };
  return std::ranges::any_of(
      std::array{"std::", "__gnu_cxx::", "pybind11::", "nanobind::", "__Pyx_"}, starts_it);
}

std::string describe_step(const CallStep& step, const Profile& profile) {
  const std::string& package = profile.function(step.name).package;
  const bool is_evident =
      step.line.starts_with(package + ':') || step.name.starts_with(package + ' ');
  const std::string place = step.line.empty() ? (is_evident ? "" : package)
                            : is_evident      ? step.line
                                              : step.line + ", " + package;
  return place.empty() ? step.name : fmt::format("{} ({})", step.name, place);
}

}  // namespace

Location locate_loss(const Explanation& evidence) {
  const Profile& profile = evidence.candidate;
  Descent descent(evidence);
  if (is_count(evidence.id.params) || descent.lost_ns() <= 0 || evidence.baseline.stacks.empty() ||
      evidence.baseline.sampled_threads != profile.sampled_threads)
    return {};
  Location found;
  std::vector<CallStep>& path = found.path;
  while (const std::optional<CallStep> step = descent.next()) path.push_back(*step);
  if (path.empty()) return found;
  for (auto step = path.begin(); step != path.end(); ++step)
    step->line = line_in(profile.function(step->name), step + 1 == path.end() ? "" : step[1].name);

  const auto is_own = [&](const CallStep& step) {
    return profile.function(step.name).is_own && !is_glue(step.name);
  };
  const auto own_before = [&](auto end) {
    const auto own = std::find_if(std::make_reverse_iterator(end), path.rend(), is_own);
    return own == path.rend() ? path.end() : std::prev(own.base());
  };
  const auto is_of_python = [&](const CallStep& step) {
    return profile.function(step.name).package == "Python";
  };
  auto deepest = own_before(path.end());
  if (deepest == path.end()) {
    const auto inner = std::find_if(path.rbegin(), path.rend(), is_of_python);
    deepest = inner == path.rend() ? path.end() - 1 : std::prev(inner.base());
  }
  // A function that has only taken another's place, or name, is no new call.
  const auto entry = std::find_if(path.begin() + 1, path.end(), [](const CallStep& step) {
    return step.is_new && step.before_ns < step.now_ns / 4;
  });
  const auto lead = entry == path.end() ? deepest : entry;
  const double gained_ns = lead->now_ns - lead->before_ns;
  found.text = fmt::format("{:.0f}% of the loss is in ",
                           std::min(100 * gained_ns / descent.lost_ns(), 100.0));
  found.text += entry == path.end()
                    ? fmt::format("{}, which takes {}, up from {}", describe_step(*lead, profile),
                                  format_time(lead->now_ns), format_time(lead->before_ns))
                    : fmt::format("a new call of {}, which takes {}", describe_step(*lead, profile),
                                  format_time(lead->now_ns));
  if (!lead->replaced.empty()) found.text += ", in place of " + lead->replaced;
  if (const auto caller = own_before(lead); caller != path.end())
    found.text += "; it is called from " + describe_step(*caller, profile);
  if (deepest > lead) found.text += "; most of that time is in " + describe_step(*deepest, profile);
  // The interpreter's own functions say more the deeper they lie, and a library's the nearer.
  if (const auto next = std::max(deepest, lead) + 1; next != path.end()) {
    const auto inner =
        std::find_if(path.rbegin(), std::make_reverse_iterator(next + 1), is_of_python);
    found.text += "; the time goes to " + inner->name;
  }
  const CallStep& named = *std::min(deepest, lead);
  found.function = named.name;
  found.line = named.line;
  found.package = profile.function(named.name).package;
  return found;
}

}  // namespace opbench::results
