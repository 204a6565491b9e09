#include "results/secrets.h"

#include <unistd.h>

#include <array>
#include <functional>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "results/report/units.h"

namespace opbench::results {
namespace {

constexpr auto kEnd = std::string::npos;
constexpr std::string_view kNameCharacters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";
constexpr std::string_view kOpening = "${";
constexpr std::string_view kClosing = ":?}";
// A shorter value is a count or a switch, as in --max-token=512, and would turn up in any text.
constexpr std::size_t kShortestSecret = 6;
// The ending "key" alone is as often that of a sort or a cache.
constexpr std::size_t kShortestKey = 8;
constexpr std::size_t kShortestToken = 20;

bool is_secret(std::string_view name, const std::string& value) {
  std::string letters = lower(name);
  std::erase_if(letters, [](char c) { return c < 'a' || c > 'z'; });
  const auto ends_with = [&](const char* ending) { return letters.ends_with(ending); };
  constexpr std::array kEndings{
      "token", "secret",        "password", "passwd",    "passphrase", "credential", "credentials",
      "auth",  "authorization", "cookie",   "signature", "apikey",     "accesskey",  "secretkey"};
  return (value.size() >= kShortestSecret && std::ranges::any_of(kEndings, ends_with)) ||
         (value.size() >= kShortestKey && ends_with("key"));
}

// Changes each piece of a word. A piece is plain text, or the name of a hidden secret.
std::string rewrite(std::string_view word,
                    const std::function<std::string(const std::string&, bool is_name)>& change) {
  std::string text;
  for (std::size_t end = 0; (end = word.find(kClosing)) != kEnd;) {
    const std::size_t start = word.rfind(kOpening, end);
    const std::string name(start == kEnd ? "" : word.substr(start + 2, end - start - 2));
    if (name.empty() ||
        !std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) || c == '_'; }))
      break;
    if (start > 0) text += change(std::string(word.substr(0, start)), false);
    text += change(name, true);
    word.remove_prefix(end + kClosing.size());
  }
  return word.empty() && !text.empty() ? text : text + change(std::string(word), false);
}

}  // namespace

Secrets::Secrets(const Values& arguments) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string& word = arguments[i];
    add_settings_in(word);
    add_tokens_in(word);
    const std::string& option = arguments[i == 0 ? 0 : i - 1];
    if (option.starts_with('-') && option.find('=') == kEnd && !word.starts_with('-') &&
        is_secret(option, word))
      add(word, option);
  }
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string setting = *variable;
    const std::string name = setting.substr(0, setting.find('='));
    const std::string value = setting.substr(std::min(name.size() + 1, setting.size()));
    if (names_.contains(value) || is_secret(name, value)) names_[value] = name;
    add_tokens_in(value);
  }
}

void Secrets::add(const std::string& value, std::string name) {
  if (value.size() < kShortestSecret || value.find(kClosing) != kEnd) return;
  name.erase(0, name.find_first_not_of("-.0123456789"));
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  names_.emplace(value, boost::to_upper_copy(name));
}

// A word may be an option with its value, a header, a query, a connection string or JSON.
void Secrets::add_settings_in(const std::string& word) {
  for (std::size_t sign = 1; (sign = word.find_first_of("=:", sign)) != kEnd; ++sign) {
    const std::size_t last = word.find_last_not_of("\"' ", sign - 1);
    const std::size_t start = word.find_first_not_of("\"' ", sign + 1);
    if (last == kEnd || start == kEnd || word.substr(sign, kClosing.size()) == kClosing) continue;
    const std::size_t first = word.find_last_not_of(kNameCharacters, last) + 1;
    const std::string name = word.substr(first, last + 1 - first);
    if (!is_secret(name, std::string(kShortestKey, ' '))) continue;
    const char* ends = first == 0 ? "" : word[sign] == ':' ? "\"'," : "\"',;& ";
    const std::string value = word.substr(start, word.find_first_of(ends, start) - start);
    if (is_secret(name, value)) add(value, name);
  }
}

void Secrets::add_tokens_in(const std::string& word) {
  for (std::size_t start = 0; (start = word.find("://", start)) != kEnd;) {
    start += 3;
    const std::string host = word.substr(start, word.find_first_of("/ ", start) - start);
    const std::string login = host.substr(0, host.find('@') == kEnd ? 0 : host.rfind('@'));
    if (login.find(':') != kEnd || login.size() >= kShortestToken)
      add(login.substr(login.find(':') + 1), "password");
  }
  for (std::size_t start = 0; (start = word.find_first_of(kNameCharacters, start)) != kEnd;) {
    const std::string token =
        word.substr(start, word.find_first_not_of(kNameCharacters, start) - start);
    start += token.size();
    for (const char* prefix : {"ghp_", "gho_", "ghs_", "github_pat_", "glpat-", "hf_", "sk-",
                               "xoxb-", "xoxp-", "pypi-", "AKIA", "eyJ"}) {
      if (token.size() >= kShortestToken && token.starts_with(prefix)) add(token, "token");
    }
  }
}

std::string Secrets::hide(std::string text) const {
  for (const auto& [value, name] : names_)
    boost::replace_all(text, value, fmt::format("{}{}{}", kOpening, name, kClosing));
  return text;
}

Values Secrets::hide(Values arguments) const {
  for (std::string& word : arguments) word = hide(word);
  return arguments;
}

Values reveal_secrets(Values arguments) {
  for (std::string& word : arguments) {
    word = rewrite(word, [](const std::string& piece, bool is_name) -> std::string {
      const char* value = is_name ? std::getenv(piece.c_str()) : piece.c_str();
      if (value != nullptr) return value;
      throw InputError(fmt::format(
          "a secret among the run's arguments was not stored; put it into the variable {}, or give "
          "--program with all its arguments again",
          piece));
    });
  }
  return arguments;
}

bool are_alike(const Values& first, const Values& second) {
  const auto blank = [](const Values& arguments) {
    Values words = Secrets(arguments).hide(arguments);
    for (std::string& word : words)
      word = rewrite(word,
                     [](const std::string& piece, bool is_name) { return is_name ? "" : piece; });
    return words;
  };
  return blank(first) == blank(second);
}

std::string shell_word_with_secrets(const std::string& argument) {
  return rewrite(argument, [](const std::string& piece, bool is_name) {
    return is_name ? fmt::format("\"{}{}{}\"", kOpening, piece, kClosing) : shell_word(piece);
  });
}

}  // namespace opbench::results
