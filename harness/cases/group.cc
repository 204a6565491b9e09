#include "harness/cases/group.h"

#include <unordered_map>

namespace opbench::harness {

std::vector<Group> groups_of(std::vector<Case> cases) {
  std::unordered_map<std::string, std::size_t> places;
  std::vector<Group> groups;
  for (Case& c : cases) {
    const std::string key =
        c.params["mode"].empty() ? c.name : case_name(c.params.with("mode", ""));
    const auto [place, is_new] = places.emplace(key, groups.size());
    Group& group = is_new ? groups.emplace_back() : groups[place->second];
    if (std::ranges::count(group, c.name, &Case::name) == 0) group.push_back(std::move(c));
  }
  return groups;
}

std::vector<Case> cases_of(const std::vector<Group>& groups) {
  std::vector<Case> cases;
  for (const Group& group : groups) cases.insert(cases.end(), group.begin(), group.end());
  return cases;
}

}  // namespace opbench::harness
