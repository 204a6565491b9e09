#include "results/report/json.h"

#include <cmath>

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

namespace opbench::results {
namespace {

std::string encode(const Cell& value) {
  if (const auto* text = std::get_if<std::string>(&value)) {
    rapidjson::StringBuffer buffer;
    rapidjson::Writer<rapidjson::StringBuffer>(buffer).String(
        text->data(), static_cast<rapidjson::SizeType>(text->size()));
    return buffer.GetString();
  }
  const auto* real = std::get_if<double>(&value);
  const bool absent = value == Cell() || (real != nullptr && !std::isfinite(*real));
  return absent ? "null" : to_text(value);
}

std::string encode(const Table& table) {
  std::vector<std::string> keys;
  for (const std::string& column : table.columns) keys.push_back(encode(Cell(column)) + ": ");
  std::string text;
  for (const auto& row : table.rows) {
    text += text.empty() ? "\n  {" : ",\n  {";
    for (std::size_t i = 0; i < row.size(); ++i)
      text += (i == 0 ? "" : ", ") + keys[i] + encode(row[i]);
    text += '}';
  }
  return '[' + text + ']';
}

}  // namespace

std::string to_json(const std::vector<Member>& members) {
  std::string text;
  for (const auto& [name, value] : members) {
    text += (text.empty() ? "" : ",\n ") + encode(Cell(name)) + ": ";
    text += std::visit([](const auto& part) { return encode(part); }, value);
  }
  return '{' + text + "}\n";
}

}  // namespace opbench::results
