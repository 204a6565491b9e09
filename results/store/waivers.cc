#include "results/store/waivers.h"

namespace opbench::results {

std::int64_t store_statement(Database& database, const Statement& statement,
                             std::string_view until) {
  database.run(
      "INSERT INTO waiver VALUES (NULL, ?, ?, ?, ?, strftime('%Y-%m-%dT%H:%M:%SZ'), ?, ?,"
      " (SELECT max(id) FROM run), ?)",
      until.empty() ? "accept" : "mute", statement.pattern, or_null(statement.library),
      statement.who, statement.reason, or_null(until), or_null(statement.commit));
  return database.value<std::int64_t>("SELECT last_insert_rowid()").value();
}

void store_acceptance(Database& database, std::int64_t statement, const Entry& entry,
                      std::string_view verdict, int threads) {
  database.run("INSERT INTO acceptance VALUES (?, ?, ?, ?, ?)", statement, entry.case_id, entry.run,
               verdict, threads);
}

Values read_accepted(Database& database, std::int64_t number) {
  return database.column<std::string>("SELECT case_name FROM acceptances WHERE run = ?", number);
}

std::vector<std::pair<std::string, Waiver>> read_mutes(Database& database,
                                                       const std::string& library,
                                                       const std::string& time) {
  std::vector<std::pair<std::string, Waiver>> mutes;
  Rows rows = database.query(
      "SELECT pattern, who, reason, until, until >= date(coalesce(?2, 'now')), max(id) FROM waiver"
      " WHERE action = 'mute' AND ?1 IN ('', coalesce(library, ?1)) AND at <= coalesce(?2, at)"
      " GROUP BY pattern, iif(?1 = '', library, '') ORDER BY until DESC",
      library, or_null(time));
  while (rows.next()) {
    auto& [pattern, waiver] = mutes.emplace_back();
    rows.read(pattern, waiver.who, waiver.reason, waiver.until);
    waiver.kind = rows.get<bool>() ? Waiver::Kind::kMuted : Waiver::Kind::kExpired;
  }
  return mutes;
}

std::string today(Database& database) {
  return database.value<std::string>("SELECT date()").value();
}

}  // namespace opbench::results
