#include "results/site/page.h"

#include <fmt/format.h>

#include "results/report/table.h"

namespace opbench::results {
namespace {

constexpr const char* kPage =
#include "page.html.inc"
    ;
constexpr const char* kStyle =
#include "page.css.inc"
    ;
constexpr const char* kChartLibrary =
#include "chart.min.js.inc"
    ;
constexpr const char* kCode =
#include "address.js.inc"
#include "case.js.inc"
#include "charts.js.inc"
#include "compare.js.inc"
#include "data.js.inc"
#include "diagnosis.js.inc"
#include "elements.js.inc"
#include "format.js.inc"
#include "front.js.inc"
#include "main.js.inc"
#include "operator.js.inc"
#include "run.js.inc"
#include "run_charts.js.inc"
#include "runs.js.inc"
#include "tables.js.inc"
    ;

}  // namespace

std::string page_around(const std::string& scripts, const std::string& title) {
  return fmt::format(fmt::runtime(kPage), fmt::arg("title", escape_xml(title)),
                     fmt::arg("style", kStyle), fmt::arg("version", OPBENCH_VERSION),
                     fmt::arg("library", kChartLibrary), fmt::arg("code", kCode),
                     fmt::arg("data", scripts));
}

}  // namespace opbench::results
