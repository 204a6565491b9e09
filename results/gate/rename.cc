#include "results/gate/rename.h"

#include <fmt/format.h>

#include "results/store/baselines.h"
#include "results/store/cases.h"

namespace opbench::results {

std::vector<Joined> rename_cases(Database& database, std::string former, std::string name,
                                 std::string library) {
  take_library(database, former, library);
  take_library(database, name, library);
  if (former == name) throw InputError("the two names are the same");
  std::vector<Joined> joined;
  bool is_known = false;
  database.transaction([&] {
    for (const KnownCase& known : matching_cases(database, "*", library)) {
      if (known.name != former && !known.name.starts_with(former + '/')) continue;
      is_known = true;
      const std::string now = name + known.name.substr(former.size());
      const std::int64_t id = find_case(database, known.library, now);
      if (id == 0) continue;
      store_rename(database, {known.id, id});
      joined.push_back({known.library, known.name, now});
    }
  });
  if (!is_known) {
    throw InputError(
        fmt::format("{} has no case \"{}\"; give a whole name, or its start up to a slash",
                    database.file().string(), former));
  }
  if (joined.empty()) {
    throw InputError(
        fmt::format("no run has had \"{}\" with the arguments of \"{}\"; `opbench run` it first",
                    name, former));
  }
  return joined;
}

}  // namespace opbench::results
