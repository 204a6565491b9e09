#include "results/exchange/formats.h"

namespace opbench::results {

Imported from_pytest_benchmark(const Json& root) {
  const Json& commit = root["commit_info"];
  Imported imported{.library = commit["project"].text.empty() ? "pytest" : commit["project"].text,
                    .date = date_in(root["datetime"])};
  if (commit["id"].text != "unversioned" && commit["id"].text != "unknown")
    imported.commit = commit["id"].text;
  // The key lost its old name with py-cpuinfo 6.
  const Json& cpu = root["machine_info"]["cpu"];
  imported.machine.processor = cpu["brand_raw"].text + cpu["brand"].text;
  imported.machine.cores = count_in(cpu["count"]);

  for (const Json& benchmark : root["benchmarks"].items) {
    if (!benchmark.is_whole) continue;
    const Json& stats = benchmark["stats"];
    const std::string& name =
        benchmark[benchmark["fullname"].text.empty() ? "name" : "fullname"].text;
    CaseResult result = timed_case(
        {benchmark.offset, name, 1e9, stats["median"].as_number(), numbers_in(stats["data"])});
    result.counters = counters_in(benchmark["extra_info"]);
    imported.cases.push_back(std::move(result));
  }
  return imported;
}

}  // namespace opbench::results
