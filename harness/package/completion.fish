# Completion of opbench's words in fish.

function __opbench_choices
    set -l words (commandline --tokenize --cut-at-cursor --current-process)
    set -l current (commandline --cut-at-cursor --current-token)
    set -l program (string replace --regex '^~' $HOME -- $words[1])
    set -l choices ($program --complete $words[2..] "$current" 2>/dev/null)
    string join \n -- $choices
    set -q choices[1]
end

complete --command opbench --condition '__opbench_choices >/dev/null' --no-files --arguments '(__opbench_choices)'
