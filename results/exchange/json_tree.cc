#include "results/exchange/json_tree.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include "results/exchange/formats.h"

namespace opbench::results {
namespace {

// A file of nothing but commas must not fill the memory. Real files stay below this limit.
constexpr std::size_t kMostValues = kMostImportedBytes / 16;

// NOLINTBEGIN(readability-identifier-naming): RapidJSON names these.
// A Source gives the bytes of a text, and then those of a stream. It keeps one block of those.
class Source {
 public:
  using Ch = char;

  Source(std::string_view text, std::istream* rest) : left_(text), end_(text.size()), rest_(rest) {}

  bool is_at_end() { return left_.empty() && !refill(); }
  // So many more bytes may be read.
  void allow(std::size_t bytes) { limit_ += bytes; }

  char Peek() { return is_at_end() ? '\0' : left_.front(); }
  char Take() {
    const char c = Peek();
    if (!left_.empty()) left_.remove_prefix(1);
    return c;
  }
  std::size_t Tell() const { return end_ - left_.size(); }

  // RapidJSON asks for these, but calls them only to parse in place.
  static char* PutBegin() { return nullptr; }
  static void Put(char /*c*/) {}
  static std::size_t PutEnd(char* /*begin*/) { return 0; }

 private:
  bool refill() {
    if (rest_ == nullptr) return false;
    block_.resize(1 << 16);
    const auto size = rest_->read(block_.data(), std::ssize(block_)).gcount();
    left_ = {block_.data(), static_cast<std::size_t>(size)};
    end_ += left_.size();
    if (end_ > limit_) {
      throw Malformed(Tell(), fmt::format("it is over the limit of {} MiB, for all but the rounds "
                                          "of pytest-benchmark",
                                          kMostImportedBytes >> 20));
    }
    return !left_.empty();
  }

  std::string_view left_;
  std::size_t end_;
  std::istream* rest_;
  std::string block_;
  std::size_t limit_ = kMostImportedBytes;
};

class Builder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Builder> {
 public:
  explicit Builder(Source& stream) : stream_(stream) {}

  bool Null() { return add({}); }
  bool Bool(bool value) { return add({.kind = Json::Kind::kFlag, .number = value ? 1.0 : 0.0}); }
  bool Int(int value) { return Double(value); }
  bool Uint(unsigned value) { return Double(value); }
  bool Int64(std::int64_t value) { return Double(static_cast<double>(value)); }
  bool Uint64(std::uint64_t value) { return Double(static_cast<double>(value)); }
  bool Double(double value) {
    const bool is_round = open_.back()->kind == Json::Kind::kList && open_.back()->key == "data";
    return is_round ? add_round(value) : add({.kind = Json::Kind::kNumber, .number = value});
  }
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

  bool add_round(double seconds) {
    constexpr std::size_t kBytesOfARound = 64;  // That is its line, however it is indented.
    if (++rounds_ > kMostRounds) {
      throw Malformed(stream_.Tell(), fmt::format("it holds over {} rounds; import the file that "
                                                  "--benchmark-save writes",
                                                  kMostRounds));
    }
    stream_.allow(kBytesOfARound);
    open_.back()->rounds.push_back(seconds);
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
    open_.back()->rounds.shrink_to_fit();
    open_.pop_back();
    return true;
  }

  Source& stream_;
  Json top_;
  std::vector<Json*> open_{&top_};
  std::string key_;
  std::size_t values_ = 0;
  std::size_t rounds_ = 0;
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

Json parse_json(std::string_view text, std::istream* rest) {
  Source stream(text, rest);
  Builder builder(stream);
  constexpr unsigned kFlags = rapidjson::kParseNanAndInfFlag |
                              rapidjson::kParseValidateEncodingFlag |
                              rapidjson::kParseTrailingCommasFlag;
  const rapidjson::ParseResult result = rapidjson::Reader().Parse<kFlags>(stream, builder);
  Json root = builder.root();
  if (!result.IsError()) return root;
  // It was cut short if all that is left is a piece of one value.
  bool is_cut = !root.is_whole;
  while (is_cut && !stream.is_at_end())
    is_cut = std::string_view(",:]}").find(stream.Take()) == std::string_view::npos;
  if (!is_cut)
    throw Malformed(result.Offset(), std::string("bad JSON: ") + GetParseError_En(result.Code()));
  return root;
}

}  // namespace opbench::results
