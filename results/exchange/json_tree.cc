#include "results/exchange/json_tree.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include "results/exchange/formats.h"

namespace opbench::results {
namespace {

// A file of nothing but commas must not fill the memory. Real files stay below this limit.
constexpr std::size_t kMostValues = kMostImportedBytes / 16;

// NOLINTBEGIN(readability-identifier-naming): RapidJSON names these.
class Builder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Builder> {
 public:
  explicit Builder(const rapidjson::MemoryStream& stream) : stream_(stream) {}

  bool Null() { return add({}); }
  bool Bool(bool value) { return add({.kind = Json::Kind::kFlag, .number = value ? 1.0 : 0.0}); }
  bool Int(int value) { return Double(value); }
  bool Uint(unsigned value) { return Double(value); }
  bool Int64(std::int64_t value) { return Double(static_cast<double>(value)); }
  bool Uint64(std::uint64_t value) { return Double(static_cast<double>(value)); }
  bool Double(double value) { return add({.kind = Json::Kind::kNumber, .number = value}); }
  bool String(const char* text, unsigned size, bool /*copy*/) {
    return add({.kind = Json::Kind::kText, .text = {text, size}});
  }
  bool StartObject() { return open(Json::Kind::kObject); }
  bool StartArray() { return open(Json::Kind::kList); }
  bool EndObject(unsigned /*members*/) { return close(); }
  bool EndArray(unsigned /*items*/) { return close(); }

  bool Key(const char* text, unsigned size, bool /*copy*/) {
    key_.assign(text, size);
    return true;
  }

  Json root() { return top_.items.empty() ? Json() : std::move(top_.items[0]); }

 private:
  bool add(Json value) {
    value.offset = stream_.Tell();
    if (++values_ > kMostValues)
      throw Malformed(value.offset, fmt::format("it holds over {} values", kMostValues));
    value.key = std::exchange(key_, "");
    open_.back()->items.push_back(std::move(value));
    return true;
  }

  bool open(Json::Kind kind) {
    if (open_.size() > kDeepestNesting)
      throw Malformed(stream_.Tell(), fmt::format("it nests more than {} deep", kDeepestNesting));
    add({.kind = kind, .is_whole = false});
    open_.push_back(&open_.back()->items.back());
    return true;
  }

  bool close() {
    open_.back()->is_whole = true;
    open_.pop_back();
    return true;
  }

  const rapidjson::MemoryStream& stream_;
  Json top_;
  std::vector<Json*> open_{&top_};
  std::string key_;
  std::size_t values_ = 0;
};
// NOLINTEND(readability-identifier-naming)

}  // namespace

const Json& Json::operator[](std::string_view name) const {
  static const Json absent;
  const auto found = std::ranges::find(items, name, &Json::key);
  return found == items.end() ? absent : *found;
}

const Json& Json::at(std::size_t index) const {
  static const Json absent;
  return index < items.size() ? items[index] : absent;
}

std::optional<double> Json::as_number() const {
  if (kind == Kind::kNull) return std::nullopt;
  const auto value = kind == Kind::kNumber ? number : number_in(text);
  if (!value) throw Malformed(offset, key + " must be a number");
  return value;
}

bool Json::is_true() const { return number != 0 || word_of(text) == "true"; }

Json parse_json(std::string_view text) {
  rapidjson::MemoryStream stream(text.data(), text.size());
  Builder builder(stream);
  constexpr unsigned kFlags = rapidjson::kParseNanAndInfFlag |
                              rapidjson::kParseValidateEncodingFlag |
                              rapidjson::kParseTrailingCommasFlag;
  const rapidjson::ParseResult result = rapidjson::Reader().Parse<kFlags>(stream, builder);
  Json root = builder.root();
  if (!result.IsError()) return root;
  // It was cut short if all that is left is a piece of one value.
  const std::string_view rest = text.substr(std::min(result.Offset(), text.size()));
  const bool is_cut = !root.is_whole && (stream.Tell() >= text.size() ||
                                         rest.find_first_of(",:]}") == std::string_view::npos);
  if (!is_cut)
    throw Malformed(result.Offset(), std::string("bad JSON: ") + GetParseError_En(result.Code()));
  return root;
}

}  // namespace opbench::results
