#include "harness/regions/survey.h"

#include <fmt/format.h>

#include "results/report/regions.h"

namespace opbench::harness {
namespace {

constexpr double kWarmNs = 4e6;
constexpr double kTraceNs = 8e6;
// A trace has three calls of the case, unless that would take longer than this.
constexpr double kLongTraceNs = 100e6;

// These are the calls of one site for which the code made one choice.
using Kind = std::pair<int, bool>;

struct KindTrace {
  results::CallTimes times;
  std::vector<std::uint32_t> places;  // These are the positions of the calls in the first period.
  double first_ns = 0;                // The first and the last of those began at these times.
  double last_ns = 0;
  double calls = 0;
  int threads = 0;
};

// This is what a case's regions did in one mode.
struct Trace {
  double case_ns = 0;
  std::map<Kind, KindTrace> kinds = {};
  std::map<int, std::size_t> periods = {};  // A site's calls repeat after so many, or else it is 0.
  std::map<int, double> nested_calls = {};
};

// A site has a period if each call of the case makes the same choices there.
std::size_t period_of(const std::vector<RegionCall>& calls, std::int64_t case_calls) {
  const std::size_t period = calls.size() / static_cast<std::size_t>(case_calls);
  if (period == 0 || period > kLongestPeriod || calls.size() % period != 0) return 0;
  for (std::size_t i = 0; i < calls.size(); ++i) {
    if (calls[i].position != i || calls[i].chose_team != calls[i % period].chose_team) return 0;
  }
  return period;
}

void add_times(Trace& trace, const TracedTurn& turn) {
  std::map<int, std::vector<RegionCall>> by_site;
  for (const RegionCall& call : turn.log) by_site[call.site].push_back(call);
  for (auto& [site, calls] : by_site) {
    std::ranges::sort(calls, {}, &RegionCall::position);
    const std::size_t period = trace.periods[site] = period_of(calls, turn.sample.calls);
    for (const RegionCall& call : calls) {
      KindTrace& kind = trace.kinds[{site, call.chose_team}];
      kind.times.ns.push_back(call.ns);
      if (call.position < period) {
        if (kind.places.empty()) kind.first_ns = call.began_ns;
        kind.last_ns = call.began_ns;
        kind.places.push_back(call.position);
      }
      kind.times.period = kind.places.size();
      kind.calls =
          static_cast<double>(kind.times.ns.size()) / static_cast<double>(turn.sample.calls);
    }
  }
}

// The turns that warm the case up also count its threads.
Trace trace_case(ForcedCase& forced, RegionOrder order) {
  Trace trace{HUGE_VAL};
  order.is_census = true;
  int largest_team = 1;
  double spent_ns = 0;
  for (const double share : {1.0 / 64, 1.0 / 16, 1.0 / 4, 1.0}) {
    if (spent_ns >= kWarmNs) break;
    const auto [sample, log] = forced.take_turn({order}, share * kWarmNs, trace.case_ns);
    spent_ns += sample.ns * static_cast<double>(sample.calls);
    trace.nested_calls.clear();
    for (const RegionCall& call : log) {
      if (call.is_nested) {
        trace.nested_calls[call.site] += 1 / static_cast<double>(sample.calls);
      } else {
        int& threads = trace.kinds[{call.site, call.chose_team}].threads;
        threads = std::max<int>(threads, call.threads);
        largest_team = std::max(largest_team, threads);
      }
    }
  }
  order.is_census = false;
  const double ns = std::max(kTraceNs, std::min(3 * trace.case_ns, kLongTraceNs));
  add_times(trace, forced.take_turn({order}, ns, trace.case_ns));
  // Calls of the case may differ, so the census can have missed a region.
  for (auto& [kind, own] : trace.kinds) {
    const bool has_team = order.force == Force::kNone ? kind.second : order.force == Force::kAlways;
    if (own.threads == 0) own.threads = has_team ? largest_team : 1;
  }
  std::erase_if(trace.kinds, [](const auto& kind) { return kind.second.times.ns.empty(); });
  return trace;
}

// This is what forcing showed of each kind of call, and why it failed at some sites.
struct ForcedTraces {
  std::map<Kind, KindTrace> kinds;
  std::map<int, std::string> problems;
};

// Forcing all sites at once is quick. If that fails, or hides a site within another, they are
// forced one by one.
ForcedTraces force_sites(ForcedCase& forced, Force force, const std::vector<Kind>& wanted) {
  ForcedTraces found;
  const auto attempt = [&](int site) {
    try {
      forced.prepare({{force, site}});
      for (const auto& [kind, trace] : trace_case(forced, {force, site}).kinds) {
        if (site == kEverySite || site == kind.first) found.kinds[kind] = trace;
      }
    } catch (const Failure& failure) {
      found.problems[site] = results::lines_in(failure.what())[0];
    }
  };
  if (wanted.size() > 1) attempt(kEverySite);
  for (const Kind& kind : wanted) {
    if (!found.kinds.contains(kind) && !found.problems.contains(kind.first)) attempt(kind.first);
  }
  return found;
}

double mean_of(const KindTrace& trace) {
  return results::classify_calls(trace.times, trace.times, true)[0].serial_ns;
}

// Returns why a kind of call cannot be judged against its other mode, or empty text.
std::string obstacle_to(const Kind& kind, const KindTrace& own, const ForcedTraces& other) {
  const char* mode = kind.second ? "on one thread" : "on all threads";
  if (other.problems.contains(kind.first))
    return fmt::format("{}, {}", mode, other.problems.at(kind.first));
  if (!other.kinds.contains(kind)) return fmt::format("{}, it was not called", mode);
  const int team = kind.second ? own.threads : other.kinds.at(kind).threads;
  return team > 1 ? "" : "its threads did not change";
}

void add_places(FoundRegion& found, const KindTrace& own, std::size_t period) {
  const std::vector<bool>& marks = found.record.calls.marks;
  found.period = period;
  found.span_ns = own.last_ns - own.first_ns;
  found.other_mode.marks.resize(marks.empty() ? 0 : period);
  for (std::size_t i = 0; i < own.places.size(); ++i) {
    if (marks.empty() || marks[i]) found.places.push_back(own.places[i]);
    if (!marks.empty()) found.other_mode.marks[own.places[i]] = marks[i];
  }
}

}  // namespace

bool FoundRegion::has(const RegionCall& call) const {
  const std::vector<bool>& marks = other_mode.marks;
  return call.site == other_mode.order.site && call.chose_team == record.region.is_parallel() &&
         (marks.empty() || marks[call.position % marks.size()]);
}

RegionSurvey survey_regions(ForcedCase& forced, Places& places) {
  const Trace as_is = trace_case(forced, {});
  RegionSurvey survey{as_is.case_ns};
  std::vector<Kind> all;
  std::vector<Kind> serial;
  for (const auto& [kind, trace] : as_is.kinds) {
    all.push_back(kind);
    if (!kind.second) serial.push_back(kind);
  }
  const ForcedTraces never = force_sites(forced, Force::kNever, all);
  const ForcedTraces always = force_sites(forced, Force::kAlways, serial);

  for (const auto& [kind, own] : as_is.kinds) {
    const auto [site, chose_team] = kind;
    const ForcedTraces& other = chose_team ? never : always;
    results::Region region = places.find(forced.tracer().site(site));
    region.calls = own.calls;
    region.threads_used = own.threads;
    region.auto_ns = mean_of(own);
    if (never.kinds.contains(kind)) region.never_ns = mean_of(never.kinds.at(kind));
    region.note = obstacle_to(kind, own, other);
    if (!region.note.empty()) {
      survey.rest.gap = fmt::format("for {}, {}", results::place_of(region), region.note);
      survey.rest.regions.push_back(region);
      continue;
    }
    const KindTrace& one = chose_team ? other.kinds.at(kind) : own;
    const KindTrace& team = chose_team ? own : other.kinds.at(kind);
    for (const results::CallClass& calls : classify_calls(one.times, team.times, chose_team)) {
      results::Region part = region;
      part.calls *= calls.share;
      part.auto_ns = chose_team ? calls.parallel_ns : calls.serial_ns;
      part.always_ns = calls.parallel_ns;
      if (chose_team || calls.share < 1) part.never_ns = calls.serial_ns;
      survey.regions.push_back(
          {{part, calls, team.threads, forced.tracer().site(site).has_inner_regions, as_is.case_ns},
           {{chose_team ? Force::kNever : Force::kAlways, site, chose_team}}});
      add_places(survey.regions.back(), own, as_is.periods.at(site));
    }
  }
  for (const auto& [site, calls] : as_is.nested_calls) {
    results::Region& region =
        survey.rest.regions.emplace_back(places.find(forced.tracer().site(site)));
    region.calls = calls;
    region.note = "it lies within another team, where OpenMP gives it one thread";
  }
  return survey;
}

}  // namespace opbench::harness
