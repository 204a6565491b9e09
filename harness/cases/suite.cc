#include "harness/cases/suite.h"

#include <map>
#include <set>

#include <fmt/ranges.h>

#include "harness/cases/quantities.h"
#include "harness/cases/toml_file.h"
#include "harness/system/text_file.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

Values texts_of(const toml::node& node) {
  if (const auto* text = node.as_string()) return {text->get()};
  if (const auto* integer = node.as_integer()) return {std::to_string(integer->get())};
  if (const auto* real = node.as_floating_point()) return {value_text({"", real->get()})};
  const toml::array* list = node.as_array();
  if (list == nullptr) throw InputError("give text, a number, or a list of those");
  Values texts;
  for (const toml::node& item : *list) {
    if (item.is_array()) throw InputError(R"(lists do not nest; a shape is written "1x3x28x28")");
    texts.push_back(texts_of(item)[0]);
  }
  return texts;
}

void read_key(Selection& selection, const std::string& key, const toml::node& node, bool top) {
  if (find_axis(key) != nullptr) {
    at(key, [&] { selection.set_axis(key, texts_of(node)); });
  } else if (key == "set") {
    if (!node.is_table()) throw InputError("set: write it as a table, like set = { scalar = 2 }");
    for (const auto& entry : *node.as_table()) {
      const std::string name(entry.first.str());
      at("set." + name, [&] { selection.set_attribute(name, texts_of(entry.second)); });
    }
  } else if (key == "filter") {
    at(key, [&] { selection.set_filter(texts_of(node)); });
  } else if (key == "optional") {
    if (!node.is_boolean()) throw InputError("optional: give true or false");
    selection.set_optional(node.as_boolean()->get());
  } else if (key == "cases" && top) {
    if (!node.is_array_of_tables()) throw InputError("cases: start each block with [[cases]]");
  } else if (key == "threshold" || key == "thresholds") {
    if (!top) {
      throw InputError(
          key + R"(: it does not belong in [[cases]]; put "PATTERN" = "10%" under [thresholds])");
    }
  } else if (key != "description" && !(key == "include" && top)) {
    std::vector<std::string_view> keys;
    for (const Axis& known : all_axes()) keys.push_back(known.key);
    keys.insert(keys.end(), {"set", "filter", "optional", "description"});
    if (top) keys.insert(keys.end(), {"cases", "include", "threshold", "thresholds"});
    throw InputError("key " + unknown(key, keys));
  }
}

double read_threshold(const toml::node& node, const std::string& file) {
  return at(place_of(node, file), [&] {
    if (!node.is_string()) throw InputError(R"(a threshold is a percentage in quotes, like "10%")");
    return parse_threshold(node.as_string()->get());
  });
}

std::vector<std::pair<std::string, double>> read_thresholds(const toml::node& node,
                                                            const std::string& file) {
  if (!node.is_table()) {
    throw InputError(place_of(node, file) +
                     R"(: start them with [thresholds], then "PATTERN" = "10%")");
  }
  // A TOML table sorts its keys alphabetically, so the file's order has to be recovered.
  std::map<toml::source_position, std::pair<std::string, double>> by_position;
  for (const auto& [pattern, value] : *node.as_table()) {
    by_position[value.source().begin] = {trim(pattern.str()), read_threshold(value, file)};
  }
  std::vector<std::pair<std::string, double>> thresholds;
  for (const auto& entry : by_position) thresholds.push_back(entry.second);
  return thresholds;
}

Selection read_block(const toml::table& table, const std::string& name, bool top) {
  Selection selection;
  std::set<std::string> seen;
  for (const auto& entry : table) {
    at(place_of(entry.second, name), [&] {
      const std::string key = lower(entry.first.str());
      if (!seen.insert(key).second) throw InputError("key " + key + " is given twice");
      read_key(selection, key, entry.second, top);
    });
  }
  return selection;
}

std::vector<Selection> included_blocks(const toml::node& node, const fs::path& folder) {
  const Values shipped = suites_in(folder);
  const std::vector<std::string_view> names(shipped.begin(), shipped.end());
  std::vector<Selection> blocks;
  for (const std::string& text : texts_of(node)) {
    for (const std::string& name : split(text, ",")) {
      const Suite included = load_suite(shipped[choose(name, names)], folder);
      blocks.insert(blocks.end(), included.blocks.begin(), included.blocks.end());
    }
  }
  return blocks;
}

}  // namespace

std::optional<double> Suite::threshold_for(const std::string& case_name) const {
  std::optional<double> found;
  for (const auto& [pattern, value] : thresholds) {
    if (matches(pattern, case_name)) found = value;
  }
  return found;
}

Suite parse_suite(std::string_view text, const std::string& name, const fs::path& folder) {
  const toml::table table = parse_toml(text, name);
  if (table.empty())
    throw InputError(name +
                     R"( is empty; a suite needs a key, and op = "*" selects every operator)");
  const Selection top = read_block(table, name, true);
  Suite suite{name, {}};
  std::vector<Selection> included;
  for (const auto& [key, node] : table) {
    const std::string word = lower(key.str());
    if (word == "threshold") suite.threshold = read_threshold(node, name);
    if (word == "thresholds") suite.thresholds = read_thresholds(node, name);
    if (word == "include") {
      const toml::node& names = node;
      included =
          at(place_of(names, name) + ": include", [&] { return included_blocks(names, folder); });
    }
    if (word != "cases") continue;
    for (const toml::node& block : *node.as_array()) {
      suite.blocks.push_back(top.overridden_by(read_block(*block.as_table(), name, false)));
    }
  }
  if (suite.blocks.empty() && (included.empty() || !top.empty())) suite.blocks.push_back(top);
  suite.blocks.insert(suite.blocks.end(), included.begin(), included.end());
  return suite;
}

std::vector<std::string> suites_in(const fs::path& folder) {
  std::set<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() == ".toml") names.insert(entry.path().stem());
  }
  return {names.begin(), names.end()};
}

Suite load_suite(const std::string& name, const fs::path& folder) {
  const Values shipped = suites_in(folder);
  if (const std::string key = lower(name); contains(shipped, key)) {
    return parse_suite(read_text(folder / (key + ".toml")), key, folder);
  }
  if (fs::exists(name) && !fs::is_directory(name))
    return parse_suite(read_text(name), name, folder);
  throw InputError(
      "suite " + unknown(name, std::vector<std::string_view>(shipped.begin(), shipped.end()),
                         fmt::format("name a TOML file, or one of {}", fmt::join(shipped, ", "))));
}

}  // namespace opbench::harness
