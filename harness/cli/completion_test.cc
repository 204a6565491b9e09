#include "harness/testing/program.h"

namespace opbench::harness {
namespace {

using Completion = Program;

TEST_F(Completion, BashCompletesCommandsOptionsSuitesAndLists) {
  folder.write("try", R"sh(source <(opbench completion)
      COMP_WORDS=(opbench "$@") COMP_CWORD=$#
      _opbench opbench "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}")sh");
  EXPECT_EQ(shell("bash try mer; bash try run --res; bash try run ni; bash try run --op add,sigm;"
                  " bash try run --dtype int8,b; bash try import --comm; bash try run --storage r; "
                  "bash try run --idle 1; bash try run --lib $V1 --op sca; bash try run -- --res")
                .out,
            "merge\n--resume\nnightly\nadd,sigmoid\nint8,bfloat16 "
            "int8,bool\n--commit\nrow_sparse\n100us 10ms\nscale\n\n");
}

TEST_F(Completion, FishCompletesWordsOrElseFiles) {
  folder.write("history.db", "");
  folder.write(
      "try",
      "opbench completion fish | source; for line in $argv; complete -C $line | cut -f1; end");
  EXPECT_EQ(
      shell("HOME=$PWD fish try 'opbench mer' 'opbench run --resu' 'opbench run --op add,sigm'"
            " 'opbench check --db hist'")
          .out,
      "merge\n--resume\nadd,sigmoid\nhistory.db\n");
}

// zsh completes only at a terminal, so one shell types into another.
TEST_F(Completion, ZshCompletesWordsOrElseFiles) {
  folder.write("history.db", "");
  folder.write("try", R"sh(zmodload zsh/zpty
      zpty inner zsh -f
      zpty -w inner "fpath=(\$PWD \$fpath); autoload compinit; compinit -u -D; $1"
      zpty -w inner 'record() { print -r -- $BUFFER >>typed; BUFFER= }; zle -N record; bindkey ^G record'
      for line in 'mer' 'run --resu' 'run --op add,sigm' 'check --db hist'; zpty -wn inner "opbench $line"$'\t\a'
      zpty -w inner exit
      zpty -r inner >/dev/null)sh");
  const std::string typed =
      "opbench merge \nopbench run --resume \nopbench run --op add,sigmoid \nopbench check --db "
      "history.db \n";
  EXPECT_EQ(shell("timeout 60 zsh try 'source <(opbench completion zsh)'; cat typed").out, typed);
  EXPECT_EQ(shell("rm typed; opbench completion zsh >_opbench; timeout 60 zsh try; cat typed").out,
            typed);
}

}  // namespace
}  // namespace opbench::harness
