#include "results/store/inputs.h"

#include "results/store/archive.h"

namespace opbench::results {

// Every result holds a list's name, so it is short.
constexpr std::size_t kDigitsOfAList = 12;

std::string store_files(Database& database, const std::string& library, const UsedFiles& files) {
  for (const auto& [path, output] : files.outputs)
    database.run("REPLACE INTO output VALUES (?, ?, ?, ?)", library, path, output.kind,
                 output.hash);
  std::string text;
  for (const Input& input : files.inputs) text += input.hash + input.path + '\0';
  std::string list = hash_text(text).substr(0, kDigitsOfAList);
  if (database.exists("SELECT 1 FROM input WHERE list = ?", list)) return list;
  for (const auto& [path, kind, hash] : files.inputs)
    database.run("INSERT INTO input VALUES (?, ?, ?, ?)", list, path, kind, hash);
  return list;
}

Inputs read_inputs(Database& database, const std::string& list) {
  Inputs inputs;
  Rows rows =
      database.query("SELECT path, kind, hash FROM input WHERE list = ? ORDER BY path", list);
  for (Input one; rows.next(one.path, one.kind, one.hash);) inputs.push_back(one);
  return inputs;
}

Outputs read_outputs(Database& database, const std::string& library) {
  Outputs outputs;
  Rows rows = database.query("SELECT path, kind, hash FROM output WHERE library = ?", library);
  for (std::string path; rows.next(path);) rows.read(outputs[path].kind, outputs[path].hash);
  return outputs;
}

std::map<std::string, std::string> read_input_lists(Database& database, std::int64_t run) {
  std::map<std::string, std::string> lists;
  Rows rows = database.query(
      "SELECT name, inputs FROM result JOIN bench_case ON id = case_id"
      " WHERE run_id = ? AND inputs NOT NULL",
      run);
  for (std::string name; rows.next(name);) rows.read(lists[name]);
  return lists;
}

bool is_own_run(Database& database, std::int64_t run, const std::string& account) {
  return database.exists("SELECT 1 FROM run WHERE id = ? AND coalesce(account, ?2) = ?2", run,
                         account);
}

}  // namespace opbench::results
