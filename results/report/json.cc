#include "results/report/json.h"

#include <cmath>

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

namespace opbench::results {
namespace {

std::string encode(const Cell& value) {
  if (std::holds_alternative<std::string>(value)) {
    const std::string text = to_text(value);
    rapidjson::StringBuffer buffer;
    rapidjson::Writer<rapidjson::StringBuffer>(buffer).String(
        text.data(), static_cast<rapidjson::SizeType>(text.size()));
    return buffer.GetString();
  }
  const auto* real = std::get_if<double>(&value);
  const bool absent = value == Cell() || (real != nullptr && !std::isfinite(*real));
  return absent ? "null" : to_text(value);
}

std::string encode(const std::vector<std::string>& keys, const std::vector<Cell>& row) {
  std::string text = "{";
  for (std::size_t i = 0; i < row.size(); ++i)
    text += (i == 0 ? "" : ", ") + keys[i] + encode(row[i]);
  return text + '}';
}

std::vector<std::string> keys_of(const std::vector<std::string>& names) {
  std::vector<std::string> keys;
  for (const std::string& name : names) keys.push_back(encode(Cell(name)) + ": ");
  return keys;
}

std::string encode(const JsonObject& record) {
  return encode(keys_of(record.names), record.values);
}

std::string encode(const Table& table) {
  const std::vector<std::string> keys = keys_of(table.columns);
  std::string text;
  for (const auto& row : table.rows) text += (text.empty() ? "\n  " : ",\n  ") + encode(keys, row);
  return '[' + text + ']';
}

}  // namespace

std::string to_json_value(const Cell& value) { return encode(value); }

std::string to_json(const std::vector<Member>& members) {
  std::string text;
  for (const auto& [name, value] : members) {
    text += (text.empty() ? "" : ",\n ") + encode(Cell(name)) + ": ";
    text += std::visit([](const auto& part) { return encode(part); }, value);
  }
  return '{' + text + "}\n";
}

}  // namespace opbench::results
