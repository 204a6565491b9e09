#include "results/report/findings.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <map>

#include <fmt/ranges.h>

#include "results/judge/coverage.h"
#include "results/report/regions.h"
#include "results/report/units.h"
#include "results/secrets.h"

namespace opbench::results {
namespace {

// Returns the options that name a subject which no project lists.
std::string subject_words(const RunInfo& info) {
  const SubjectOptions& subject = info.subject;
  std::string words;
  const bool pairs_interpreters = info.compared && info.compared->candidate == subject.python;
  if ((!info.compared || pairs_interpreters) && !info.library_path.empty())
    words += option(subject.option.empty() ? "lib" : subject.option, info.library_path);
  if (!pairs_interpreters && !subject.python.empty() && subject.python != kDefaultPython)
    words += option("python", subject.python);
  if (!subject.kind.empty()) words += option("as", subject.kind);
  if (!subject.input.empty()) words += option("input", subject.input);
  if (!subject.prepare.empty()) words += " --prepare " + shell_word_with_secrets(subject.prepare);
  if (!subject.name.empty()) words += option("name", subject.name);
  for (const std::string& file : subject.with) words += option("with", file);
  if (!subject.directory.empty()) words += option("directory", subject.directory);
  if (!subject.build.empty()) words += " --build " + shell_word_with_secrets(subject.build);
  return words;
}

// `baseline` lets the command work on a database that lacks it.
std::string reproduce(const Case& c, double threshold, std::string baseline, const RunInfo& info,
                      const Invocation& invocation) {
  const SubjectOptions& subject = info.subject;
  const Limits defaults;
  std::string command = shell_word(invocation.program);
  if (info.compared && !subject.is_of_project) {
    // `quick` has no attributes or requests of its own, so the selectors leave just this case.
    command += fmt::format(" compare {} {}{}", shell_word(info.compared->base),
                           shell_word(info.compared->candidate), c.params.empty() ? "" : " quick");
    baseline.clear();
  } else {
    command += " run";
    if (info.compared) baseline = info.compared->base.substr(kCommitPrefix.size());
  }
  if (c.params.empty()) command += option("filter", with_metric(c, "time").name);
  command += selectors_for(c.params);
  if (threshold != defaults.threshold) {
    command += option("threshold", fmt::format("{:g}%", 100 * threshold));
  }
  if (info.limits.omp_tolerance != defaults.omp_tolerance) {
    command += option("omp-tolerance", fmt::to_string(info.limits.omp_tolerance));
  }
  command += subject.is_of_project ? option("name", subject.name) : subject_words(info);
  if (subject.omp_audit) command += " --omp-audit";
  if (!baseline.empty()) command += option("baseline", baseline.substr(0, 12));
  if (!invocation.database.empty()) command += option("db", invocation.database);
  if (invocation.trust_archive) command += " --trust-archive";
  if (subject.is_of_project || subject.arguments.empty()) return command;
  command += " --";
  // A database may be older than the hiding of secrets.
  for (const std::string& argument : Secrets(subject.arguments).hide(subject.arguments))
    command += ' ' + shell_word_with_secrets(argument);
  return command;
}

std::string show_history(const std::string& name, const Invocation& invocation) {
  return shell_word(invocation.program) + " history" +
         (invocation.database.empty() ? "" : option("db", invocation.database)) +
         (name.starts_with('-') ? " -- " : " ") + shell_word(name);
}

std::string describe_choice(const Decision& decision) {
  if (decision.has_wrong_regions()) {
    return fmt::format(
        "{} chose the slower mode{}\n{}",
        count_of(std::ranges::count_if(decision.regions, &Region::is_wrong), "region"),
        decision.note.empty() ? "" : "; " + decision.note,
        fmt::join(describe_wrong_regions(decision), "\n"));
  }
  if (decision.params.empty()) {
    return fmt::format("it took {} on {}, and {} on one", format_time(decision.auto_ns),
                       count_of(decision.threads_used, "thread"), format_time(decision.never_ns)) +
           (decision.note.empty() ? "" : "; " + decision.note);
  }
  const bool serial_wins = decision.never_ns < decision.always_ns;
  return fmt::format("auto took {} on {}, {} {}{}{}", format_time(decision.auto_ns),
                     count_of(decision.threads_used, "thread"), serial_wins ? "never" : "always",
                     format_time(serial_wins ? decision.never_ns : decision.always_ns),
                     decision.note.empty() ? "" : "; ", decision.note);
}

// A wrong decision's symptom is the regions that are wrong, or else the way in which auto erred.
std::string symptom_of(const Decision& decision) {
  std::string places;
  for (const Region& region : decision.regions) places += region.is_wrong() ? place_of(region) : "";
  return !places.empty() ? places : group_of(decision) + (decision.threads_used > 1 ? "+" : "-");
}

Finding slowdown_of(const CaseResult& c, const RunInfo& info) {
  const bool is_measured = coverage_of(c) == Coverage::kCompared;
  std::string detail = is_measured ? describe_change(c) + (c.note.empty() ? "" : "; " + c.note)
                                   : "red until it is measured as fixed; " + c.note;
  if (!c.baseline_commit.empty() && !(info.compared && reads_trailers(info)))
    detail += fmt::format("; its baseline is commit {:.8}", c.baseline_commit);
  return {"slower",
          c.name,
          describe_size(c),
          detail,
          "",
          c.ratio.value().estimate,
          fmt::format("{} {} {} {}", group_of(c), metric_of(c.params), is_measured, c.baseline),
          is_count(c.params) ? describe_size(c) : format_change(c.ratio.value().estimate)};
}

using Grouped = std::pair<std::string, Finding>;  // The first is the finding's operator.

std::vector<Grouped> list_findings(const Run& run, const Invocation& invocation) {
  std::vector<Grouped> found;
  const auto add = [&](const auto& item, const Parameters& params, Finding finding,
                       const std::optional<Waiver>& waiver, std::optional<double> threshold = {},
                       const std::string& baseline = "") {
    if (holds(waiver)) return;
    if (waiver) finding.detail += "; " + describe(*waiver);
    const RunInfo& info = run.info_of(item.library);
    finding.name = full_name(item);
    finding.command = run.info.is_imported() ? show_history(item.name, invocation)
                                             : reproduce({item.name, params},
                                                         threshold.value_or(info.limits.threshold),
                                                         baseline, info, invocation);
    found.emplace_back(group_of(item), std::move(finding));
  };
  for (const CaseResult& c : run.cases) {
    const std::string& baseline = c.baseline_commit.empty() ? c.baseline : c.baseline_commit;
    if (c.verdict == Verdict::kFailed) {
      add(c, c.params,
          {"failed", c.name, "", c.note, "", std::numeric_limits<double>::infinity(), c.note}, {});
    } else if (c.verdict == Verdict::kChanged) {
      add(c, c.params,
          {"changed", c.name, c.ratio ? describe_size(c) : "", c.note, "",
           std::numeric_limits<double>::max(), group_of(c)},
          c.waiver, c.threshold, baseline);
    } else if (c.verdict == Verdict::kSlower) {
      add(c, c.params, slowdown_of(c, run.info), c.waiver, c.threshold, baseline);
    }
  }
  for (const Decision& d : run.decisions) {
    if (d.verdict != Ruling::kWrong) continue;
    add(d, d.params.with("mode", ""),
        {"wrong", d.name, format_ratio(d.regret), describe_choice(d), "", d.regret.estimate,
         symptom_of(d), format_change(d.regret.estimate)},
        d.waiver);
  }
  return found;
}

// Returns text like "300 other cases of add, exp and 41 more".
std::string describe_cases(const Values& names) {
  constexpr std::size_t kMostNames = 5;
  Values groups;
  for (const std::string& name : names) {
    if (!contains(groups, family_of(name, {}))) groups.push_back(family_of(name, {}));
  }
  const std::size_t shown = std::min(groups.size(), kMostNames);
  return fmt::format(
      "{} of {}{}", count_of(std::ssize(names), "other case"),
      fmt::join(std::span(groups).first(shown), ", "),
      shown < groups.size() ? fmt::format(" and {} more", groups.size() - shown) : "");
}

// Takes the findings with the worst first. A diagnosis knows better than a symptom what belongs
// together.
std::vector<Grouped> join_findings(std::vector<Grouped> found, const Run& run) {
  std::map<std::string, const Explanation*> explained;
  for (const Explanation& one : run.explanations) {
    explained[full_name(one)] = &one;
    for (const std::string& name : one.same_cause) explained[name] = &one;
  }
  std::vector<Grouped> joined;
  std::map<std::tuple<std::string, std::string, const Explanation*>, std::size_t> places;
  std::map<std::size_t, std::pair<std::string, std::string>>
      spans;  // Each has the least and greatest change.
  for (auto& [group, finding] : found) {
    if (finding.verdict == "slower") finding.explanation = explained[finding.name];
    const auto [place, is_first] =
        places.try_emplace({finding.verdict, finding.explanation == nullptr ? finding.symptom : "",
                            finding.explanation},
                           joined.size());
    if (is_first) {
      joined.emplace_back(group, std::move(finding));
      continue;
    }
    joined[place->second].second.others.push_back(finding.name);
    spans.try_emplace(place->second, "", finding.change).first->second.first = finding.change;
  }
  for (const auto& [place, span] : spans) {
    Finding& worst = joined[place].second;
    worst.company = "The same goes for " + describe_cases(worst.others);
    const auto& [least, most] = span;
    if (!most.empty())
      worst.company += least == most ? ": " + most : fmt::format(": {} to {}", least, most);
    worst.company += '.';
  }
  return joined;
}

}  // namespace

std::string option(const std::string& name, const std::string& value) {
  // A value with a leading dash would be taken for an option, unless it is joined on.
  return fmt::format(" --{}{}{}", name, value.starts_with('-') ? "=" : " ", shell_word(value));
}

std::string selectors_for(const Parameters& params) {
  std::string words;
  for (const Axis& axis : all_axes()) {
    if (!params.is_default(axis.key)) words += option(axis.key, params[axis.key]);
  }
  for (const auto& [name, value] : params.attributes) {
    words += option("set", fmt::format("{}={}", name, value));
  }
  return words;
}

std::string describe(const Waiver& waiver) {
  if (waiver.kind == Waiver::Kind::kShared) return "shared with the base";
  const std::string what =
      waiver.kind == Waiver::Kind::kAccepted
          ? "accepted"
          : (waiver.kind == Waiver::Kind::kMuted ? "muted until " : "was muted until ") +
                waiver.until;
  return fmt::format("{} by {}: {}", what, waiver.who, waiver.reason);
}

std::string describe_change(const CaseResult& result) {
  const double value = result.value.value();
  return format_value(result.baseline_value.value_or(value / result.ratio.value().estimate),
                      result.params) +
         " → " + format_value(value, result.params);
}

std::string describe_size(const CaseResult& result) {
  if (!result.baseline_value || !result.value) return format_ratio(result.ratio.value());
  const double gain = *result.value - *result.baseline_value;
  if (*result.value > 0 && *result.baseline_value > 0 && result.params["metric"] != "allocations")
    return format_change(result.ratio.value().estimate);
  return (gain < 0 ? "-" : "+") + format_value(std::abs(gain), result.params);
}

bool reads_trailers(const RunInfo& info) {
  return info.compared ? info.compared->base.starts_with(kCommitPrefix)
                       : info.git_branch.has_value();
}

std::vector<OperatorFindings> find_findings(const Run& run, const Invocation& invocation,
                                            bool joins) {
  std::vector<Grouped> found = list_findings(run, invocation);
  std::ranges::stable_sort(found, std::greater(),
                           [](const Grouped& one) { return one.second.severity; });
  if (joins) found = join_findings(std::move(found), run);
  std::vector<OperatorFindings> groups;
  std::map<std::string, std::size_t> places;
  for (auto& [group, finding] : found) {
    const auto [place, is_new] = places.emplace(group, groups.size());
    if (is_new) groups.push_back({group, {}});
    groups[place->second].findings.push_back(std::move(finding));
  }
  return groups;
}

}  // namespace opbench::results
