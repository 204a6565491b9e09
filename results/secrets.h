#pragma once

#include <map>

#include "results/cases/words.h"

namespace opbench::results {

// These are the tokens and passwords in a program's arguments and in the environment. Each is known
// by the name that goes with it, by its place in a URL, or by its issuer's prefix.
class Secrets {
 public:
  explicit Secrets(const Values& arguments);

  // Puts `${NAME:?}` in the place of each. NAME is a variable that holds it, or else names its
  // option.
  std::string hide(std::string text) const;
  Values hide(Values arguments) const;

 private:
  void add(const std::string& value, std::string name);
  void add_settings_in(const std::string& word);
  void add_tokens_in(const std::string& word);

  // A secret may hold another, and then comes before it.
  struct LongerFirst {
    bool operator()(const std::string& a, const std::string& b) const {
      return a.size() != b.size() ? a.size() > b.size() : a < b;
    }
  };
  std::map<std::string, std::string, LongerFirst> names_;
};

// Fills the secrets in again from the environment. Throws InputError if a variable is not set.
Values reveal_secrets(Values arguments);

// Returns whether two lists of arguments differ at most in their secrets, hidden or not.
bool are_alike(const Values& first, const Values& second);

// Returns the argument as one word of a shell, which fills in its hidden secrets.
std::string shell_word_with_secrets(const std::string& argument);

}  // namespace opbench::results
