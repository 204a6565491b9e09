# Quotes an untrusted report in at most $room bytes. Tables and emphasis stay. HTML, images and named
# links become text, and nobody is notified.

def defuse:
  gsub("(?<kept>\\\\.|&#8203;)|(?<sign>[<&\\[])"; .kept // "&#\(.sign | explode[0]);")
  | gsub("(?<![A-Za-z0-9])@(?!&#8203;)"; "@&#8203;");

"\n… and more than fits a comment; the run's summary has it.\n" as $cut
| reduce (rtrimstr("\n") | explode | map(if . < 32 and . != 10 then 32 else . end) | implode | split("\n")[]) as $line (
    {text: "", left: ($room - ($cut | utf8bytelength))};
    if .left < 0 then . else
      "> \($line[:2000] | defuse)\(if ($line | length) > 2000 then " …" else "" end)\n" as $quoted
      | .left -= ($quoted | utf8bytelength)
      | .text += (if .left < 0 then $cut else $quoted end)
    end)
| .text | rtrimstr("\n")
