#pragma once

#include <string>

#include "harness/run/contender.h"
#include "results/store/archive.h"
#include "results/store/sqlite.h"

namespace opbench::harness {

// A database's archive as one account may use it. What is in there is code.
class Shelf {
 public:
  // With `trusting`, builds that other accounts archived may be loaded too.
  Shelf(results::Database& database, std::string account, bool trusting)
      : database_(database),
        archive_(database.file()),
        account_(std::move(account)),
        trusting_(trusting) {}

  // Archives a build as this account's. From then on the archived copy is what runs, so that a
  // rebuild during the run changes nothing.
  void keep(Contender& contender);

  // A pairing with an archived build: it has its file, or else the blind spot says why not.
  Pairing fetch(const std::string& hash);

 private:
  results::Database& database_;
  results::Archive archive_;
  std::string account_;
  bool trusting_;
};

}  // namespace opbench::harness
