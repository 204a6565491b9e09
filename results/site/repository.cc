#include "results/site/repository.h"

#include <regex>

#include "results/cases/words.h"

namespace opbench::results {

RepositoryLinks links_of(const std::string& remote) {
  static const std::regex kOverHttp(
      R"((https?)://(?:.*@)?([\w.:-]+)/([^?#@]+?)(?:\.git)?/*(?:[?#].*)?)");
  // The port of ssh is not that of the host's pages.
  static const std::regex kOverSsh(
      R"((?:(?:ssh|git)://(?:.*@)?([\w.-]+)(?::\d+)?/|(?:[^/]*@)?([\w-]+\.[\w.-]+):(?!//)/?)([^?#@]+?)(?:\.git)?/*)");
  std::smatch match;
  const bool is_http = std::regex_match(remote, match, kOverHttp);
  if (!is_http && !std::regex_match(remote, match, kOverSsh)) return {};
  const std::string host = lower(is_http ? match.str(2) : match.str(1) + match.str(2));
  const std::string home = (is_http ? match.str(1) : "https") + "://" + host + '/' + match.str(3);
  if (host == "bitbucket.org")
    return {home + "/commits/{to}", home + "/branches/compare/{to}%0D{from}"};
  const std::string pages = host.find("gitlab") != std::string::npos ? home + "/-" : home;
  return {pages + "/commit/{to}", pages + "/compare/{from}...{to}"};
}

}  // namespace opbench::results
