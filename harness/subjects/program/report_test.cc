#include "harness/subjects/program/report.h"

#include <gtest/gtest.h>

namespace opbench::harness {
namespace {

std::string report_of(const std::string& context) {
  return "loading {\n{\n  \"context\": {\n" + context +
         "    \"num_cpus\": 2\n  },\n  \"benchmarks\": [\nsetting up ]"
         "    {\n      \"name\": \"bell\x01\",\n      \"threads\": 4,\n      \"real_time\": 8e1\n  "
         "  }"
         "again\n,\n    {\n      \"name\": \"next\",\n      \"real_time\": 5\n    }\n  ]\n}\ndone";
}

TEST(ProgramReport, RowsAreFoundAmongWhatAProgramPrints) {
  const auto rows = rows_in(report_of(""));
  ASSERT_EQ(rows.size(), 2U);
  EXPECT_EQ(rows[0].name, "bell\x01");
  EXPECT_EQ(rows[1].real_time, 5);
  EXPECT_TRUE(rows_in("name,iterations\n").empty());
}

TEST(ProgramReport, TheTimeOfThreadsIsTheSameInEveryVersion) {
  for (const auto& [version, ns] : std::map<std::string, double>{
           {"", 80}, {"v1.8.5", 80}, {"v1.9.0", 20}, {"v1.10.2-3-gabc", 20}}) {
    results::Imported imported;
    add_cases(rows_in(report_of(
                  version.empty() ? "" : "    \"library_version\": \"" + version + "\",\n")),
              imported);
    EXPECT_EQ(imported.cases.at(0).value, ns) << version;
  }
}

}  // namespace
}  // namespace opbench::harness
