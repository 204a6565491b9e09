#include "results/store/ancestry.h"

#include "results/store/reader.h"

namespace opbench::results {

std::shared_ptr<const Ancestry> read_ancestry(Database& database) {
  std::vector<Edge> edges;
  Rows rows = database.query("SELECT library, place, ancestor FROM ancestry");
  for (Edge edge; rows.next(edge.library, edge.place, edge.ancestor);) edges.push_back(edge);
  return std::make_shared<Ancestry>(read_headings(database), edges);
}

Lineage read_lineage(Database& database, std::int64_t run) {
  const auto ancestry = read_ancestry(database);
  return {ancestry, ancestry->run(run)};
}

void store_edges(Database& database, const std::vector<Edge>& edges) {
  database.transaction([&] {
    for (const auto& [library, place, ancestor] : edges)
      database.run("INSERT OR IGNORE INTO ancestry VALUES (?, ?, ?)", library, place, ancestor);
  });
}

Values read_commits(Database& database) {
  return database.column<std::string>(
      "SELECT DISTINCT git_commit FROM run WHERE git_commit NOT NULL AND command != 'import'");
}

}  // namespace opbench::results
