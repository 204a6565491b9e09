#include "results/judge/advice.h"

#include <cmath>
#include <map>
#include <regex>

#include <fmt/format.h>

#include "results/judge/crossover.h"
#include "results/report/units.h"

namespace opbench::results {
namespace {

double rounded(double value, int digits) {
  const double unit = std::pow(10, std::floor(std::log10(value)) + 1 - digits);
  return std::round(value / unit) * unit;
}

std::string rough_time(double ns, int digits) {
  static const std::regex zeros(R"((\.[0-9]*[1-9])0+ |\.0+ )");
  return std::regex_replace(format_time(rounded(ns, digits)), zeros, "$1 ");
}

// This places a case in a family of cases that differ only in one size.
struct Membership {
  std::string family;
  double size = 0;
};

// Each whole number in a name may be a size. A kernel's shape counts as its elements.
std::vector<Membership> families_of(const Decision& decision) {
  const bool has_shape = !decision.params["shape"].empty();
  const std::string name = has_shape ? kernel_name(decision.params) : decision.name;
  std::vector<Membership> found;
  if (has_shape) found.push_back({name, static_cast<double>(decision.params.elements())});
  static const std::regex number(R"([/:=]([1-9][0-9]{0,17})(?=/|$))");
  for (std::sregex_iterator match(name.begin(), name.end(), number), end; match != end; ++match) {
    found.push_back({fmt::format("{}/*{} {}", std::string(name.begin(), (*match)[0].first),
                                 match->suffix().str(), decision.params["shape"]),
                     std::stod(match->str(1))});
  }
  return found;
}

struct SizedRegion {
  double size = 0;
  Region* region = nullptr;

  // What a wrong region costs the rest of its case counts too.
  double speedup() const {
    const double own_ns = region->other_ns().value();
    const double whole_ns = region->auto_ns - region->lost_ns / region->calls;
    const double other_ns = region->is_wrong() ? std::max(whole_ns, own_ns / 2) : own_ns;
    return region->is_parallel() ? other_ns / region->auto_ns : region->auto_ns / other_ns;
  }
};

// Returns the size between two members at which threads would give this speed-up.
double size_at(const SizedRegion& below, const SizedRegion& above, double speedup) {
  const double share =
      std::log(speedup / below.speedup()) / std::log(above.speedup() / below.speedup());
  return below.size * std::pow(above.size / below.size, std::clamp(share, 0.0, 1.0));
}

std::string rough_size(double size) { return format_count(std::llround(rounded(size, 2))); }

// Returns empty text unless the members show a threshold.
std::string advice_for(std::vector<SizedRegion> members) {
  std::ranges::sort(members, {}, &SizedRegion::size);
  // A construct that is called with several amounts of work does not follow the case's size.
  if (members.size() < 2 ||
      std::ranges::adjacent_find(members, {}, &SizedRegion::size) != members.end())
    return "";
  std::vector<double> speedups;
  for (const SizedRegion& member : members) speedups.push_back(member.speedup());
  const auto [serial_to, parallel_from] = find_range(speedups);
  if (!serial_to && !parallel_from) return "";
  if (!parallel_from) {
    return fmt::format("use `if (n > K)`, with K of {} or more",
                       format_count(std::llround(members.back().size)));
  }
  if (!serial_to) {
    return fmt::format("use `if (n > K)`, with K below {}",
                       format_count(std::llround(members[*parallel_from].size)));
  }
  return fmt::format(
      "use `if (n > K)`, with K between {} and {}",
      rough_size(size_at(members[*serial_to], members[*serial_to + 1], 1 / kRealSpeedup)),
      rough_size(size_at(members[*parallel_from - 1], members[*parallel_from], kRealSpeedup)));
}

}  // namespace

// A team of t takes its overhead and a t-th of the work. That is level with one thread at the
// crossover.
std::string advise(const Region& region, const RegionRecord& record) {
  if (!region.is_parallel()) {
    const double least_ns = record.calls.most_crossover_ns;
    return fmt::format("parallel from {} of work, or less",
                       rough_time(std::isfinite(least_ns) ? least_ns : region.auto_ns, 2));
  }
  const double work_ns = region.never_ns.value();
  const double team_ns = std::max(region.auto_ns, work_ns + region.lost_ns / region.calls);
  const double team = record.team;
  const double crossover_ns =
      std::clamp((team_ns - work_ns / team) * team / (team - 1), record.calls.least_crossover_ns,
                 record.calls.most_crossover_ns);
  return fmt::format("serial below about {} of work{}", rough_time(crossover_ns, 1),
                     record.has_inner_regions ? ", with the regions inside it" : "");
}

void advise_by_size(std::vector<Decision>& decisions) {
  std::map<std::tuple<std::string, std::string, std::int64_t>, std::vector<SizedRegion>> families;
  for (Decision& decision : decisions) {
    for (const auto& [family, size] : families_of(decision)) {
      for (Region& region : decision.regions) {
        if (region.other_ns())
          families[{family, region.module, region.offset}].push_back({size, &region});
      }
    }
  }
  for (const auto& [key, members] : families) {
    const std::string advice = advice_for(members);
    for (const auto& [size, region] : members) {
      if (!advice.empty() && region->is_wrong() && !region->advice.starts_with("use "))
        region->advice = advice + "; " + region->advice;
    }
  }
}

}  // namespace opbench::results
