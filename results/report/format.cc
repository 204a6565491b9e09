#include "results/report/format.h"

#include "results/report/json.h"

namespace opbench::results {

std::string render(const Table& table, const std::string& name, Format format) {
  switch (format) {
    case Format::kJson:
      return to_json({{name, table}});
    case Format::kCsv:
      return to_csv(table);
    case Format::kMarkdown:
      return to_markdown(table);
    case Format::kTable:
      break;
  }
  return to_text(table);
}

}  // namespace opbench::results
