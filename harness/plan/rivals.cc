#include "harness/plan/rivals.h"

#include <ranges>
#include <regex>
#include <set>

#include <fmt/ranges.h>

namespace opbench::harness {
namespace {

// A case without a shape has the numbers in its name: BM_norm/8/256 and norm/n=256/rows=8 have
// 8x256 and 256x8.
std::string shape_of(const Case& c) {
  if (!c.params["shape"].empty()) return c.params["shape"];
  static const std::regex number(R"([/=:(\[, -](\d{1,15})(?=$|[/)\],-]))");
  static const std::regex option(R"(/(threads|iterations|repeats|min_\w+)[:=][^/]*)");
  const std::string rest =
      std::regex_replace(c.name.substr(family_of(c.name, c.params).size()), option, "");
  const Values extents(std::sregex_token_iterator(rest.begin(), rest.end(), number, 1), {});
  return fmt::to_string(fmt::join(extents, "x"));
}

// This is a kernel with the cases that its subject declares.
struct Found {
  std::size_t subject;
  std::string kernel;
  Case example;

  // The sizes of a program's benchmark are fixed, and a kernel with dimensions has sizes of its
  // own.
  int freedom() const {
    return example.params["shape"].empty() ? 0 : example.params.dimensions.empty() ? 2 : 1;
  }
};

// A subject whose cases have no axes refuses every selector but a filter.
std::vector<Case> cases_named(const Subject& subject, Target target, const std::string& name,
                              std::string& problem) {
  const Selection given = std::exchange(target.selectors, {});
  try {
    std::vector<Case> cases = cases_of(subject.list(target, nullptr));
    if (cases[0].params.empty()) {
      std::erase_if(cases,
                    [&](const Case& c) { return !matches(name, family_of(c.name, c.params)); });
      return cases;
    }
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the selectors below may find more.
  }
  try {
    target.selectors.set_axis("op", {name});
    for (const char* axis : {"dtype", "pass", "device"}) {
      if (given.has(axis)) target.selectors.set_axis(axis, given.values(axis));
    }
    return cases_of(subject.list(target, nullptr));
  } catch (const InputError& error) {
    if (problem.empty()) problem = error.what();
    return {};
  }
}

std::vector<Group> groups_for(const Subject& subject, Target target, const Found& found,
                              const Values& shapes, const Values& dimensions) {
  const Parameters& params = found.example.params;
  Selection& selectors = target.selectors;
  if (!shapes.empty()) selectors = selectors.without(dimensions);
  if (!shapes.empty()) selectors.set_axis("shape", shapes);
  const Selection wanted = selectors;
  if (found.freedom() == 0) selectors = params.empty() ? Selection() : selectors.without({"shape"});
  if (!params.empty()) selectors.set_axis("op", {found.kernel});
  std::vector<Group> groups = subject.list(target, nullptr);
  std::erase_if(groups, [&](const Group& group) {
    const Case& c = group[0];
    return family_of(c.name, c.params) != found.kernel ||
           (params.empty() && !wanted.passes(c.name)) ||
           (found.freedom() == 0 && wanted.has("shape") &&
            !contains(wanted.values("shape"), shape_of(c)));
  });
  if (groups.empty()) throw InputError("it has none of the sizes that are asked for");
  return groups;
}

// Returns a case's axes and attributes, without its operator, size and mode.
Parameters::Map setting_of(const Case& c) {
  Parameters::Map setting = c.params["shape"].empty() ? Parameters::Map() : c.params.attributes;
  for (const Axis& axis : all_axes()) {
    if (!contains({"op", "shape", "mode"}, axis.key) && !c.params[axis.key].empty())
      setting[axis.key] = c.params[axis.key];
  }
  return setting;
}

bool can_meet(const Case& ours, const Case& theirs) {
  const Parameters::Map other = setting_of(theirs);
  return std::ranges::all_of(setting_of(ours), [&](const auto& entry) {
    return !other.contains(entry.first) || other.at(entry.first) == entry.second;
  });
}

// A rival that meets others in some dtypes or passes leaves out those that only it has.
void drop_uncontested(std::vector<Rival>& rivals) {
  const std::vector<Contest> contests = contests_of(rivals);
  std::set<std::string> contested;
  for (const Contest& contest : contests) {
    if (std::ranges::count(contest.cases, true, &std::optional<Case>::has_value) > 1)
      contested.insert(contest.setting);
  }
  for (std::size_t k = 0; k < rivals.size(); ++k) {
    std::set<std::string> kept;
    for (const Contest& contest : contests) {
      const std::optional<Case>& c = contest.cases[k];
      if (c && contested.contains(contest.setting)) kept.insert(c->name);
    }
    const auto is_kept = [&](const Case& c) { return kept.contains(c.name) || is_count(c.params); };
    if (kept.empty()) continue;
    std::erase_if(rivals[k].groups,
                  [&](const Group& group) { return std::ranges::none_of(group, is_kept); });
  }
}

}  // namespace

std::vector<Rival> find_rivals(const std::vector<std::pair<const Subject*, Target>>& subjects,
                               const Values& names) {
  std::vector<Found> kernels;
  for (const std::string& name : names) {
    std::string problem;
    bool is_found = false;
    for (std::size_t i = 0; i < subjects.size(); ++i) {
      for (const Case& c : cases_named(*subjects[i].first, subjects[i].second, name, problem)) {
        is_found = true;
        const std::string kernel = family_of(c.name, c.params);
        const auto is_it = [&](const Found& one) {
          return one.subject == i && one.kernel == kernel;
        };
        if (std::ranges::none_of(kernels, is_it)) kernels.push_back({i, kernel, c});
      }
    }
    if (!is_found)
      throw InputError(
          problem.empty()
              ? fmt::format("no benchmark is called \"{}\"; `opbench list` shows them", name)
              : problem);
  }
  const auto groups_of_kernel = [&](const Found& one, const Values& shapes,
                                    const Values& dimensions) {
    const auto& [subject, target] = subjects[one.subject];
    return at(one.kernel, [&, &subject = subject, &target = target] {
      return groups_for(*subject, target, one, shapes, dimensions);
    });
  };
  const Found& lead = *std::ranges::min_element(kernels, {}, &Found::freedom);
  Values shapes;
  for (const Group& group : groups_of_kernel(lead, {}, {})) {
    const std::string shape = shape_of(group[0]);
    if (!shape.empty() && !contains(shapes, shape)) shapes.push_back(shape);
  }
  std::vector<Rival> rivals;
  for (const Found& one : kernels) {
    const bool is_ambiguous = std::ranges::count(kernels, one.kernel, &Found::kernel) > 1;
    const std::string& library = subjects[one.subject].first->artifact.build.library;
    rivals.push_back(
        {one.subject, results::with_library(is_ambiguous ? library : "", one.kernel),
         groups_of_kernel(one, &one == &lead ? Values() : shapes, lead.example.params.dimensions)});
  }
  drop_uncontested(rivals);
  return rivals;
}

// The cases with most axes go first, so that one without a dtype meets those of each.
std::vector<Contest> contests_of(const std::vector<Rival>& rivals) {
  std::multimap<std::size_t, std::pair<std::size_t, Case>, std::greater<>> entries;
  for (std::size_t k = 0; k < rivals.size(); ++k) {
    for (const Group& group : rivals[k].groups) {
      const auto automatic =
          std::ranges::find(group, "auto", [](const Case& c) { return c.params["mode"]; });
      const Case& c = automatic == group.end() ? group[0] : *automatic;
      if (!is_count(c.params)) entries.emplace(setting_of(c).size(), std::pair(k, c));
    }
  }
  std::vector<Contest> contests;
  std::multimap<std::string, std::size_t> by_shape;
  for (const auto& [k, c] : entries | std::views::values) {
    const std::string shape = shape_of(c);
    std::vector<std::size_t> joined;
    for (auto [at, end] = by_shape.equal_range(shape); at != end; ++at) {
      const auto& cases = contests[at->second].cases;
      const auto meets = [&c = c](const std::optional<Case>& other) {
        return !other || can_meet(c, *other);
      };
      if (!cases[k] && std::ranges::all_of(cases, meets)) joined.push_back(at->second);
    }
    if (joined.empty()) {
      joined.push_back(by_shape.emplace(shape, contests.size())->second);
      const std::string setting =
          c.params["shape"].empty() ? "" : kernel_name(c.params).substr(c.params["op"].size() + 1);
      contests.push_back({setting, shape, {}, std::vector<std::optional<Case>>(rivals.size())});
    }
    for (const std::size_t i : joined) {
      contests[i].cases[k] = c;
      if (contests[i].dimensions.empty()) contests[i].dimensions = c.params.dimensions;
    }
  }
  return contests;
}

}  // namespace opbench::harness
