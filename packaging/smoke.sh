#!/usr/bin/env bash
# Usage: smoke.sh PROGRAM. Adapts one paste with PROGRAM, which fails if a model or a library is missing.
set -euo pipefail

directory=$(mktemp -d)
trap 'rm -rf "$directory"' EXIT
printf 'def report():\n    prices = [3, 1, 2]\n' >"$directory/report.py"
echo 'print(json.dumps(price_list))' |
    ADAPTIVEPASTE_HOME="$directory" "$1" adapt "$directory/report.py" --line 3 --threshold 0 --write
grep -F 'print(json.dumps(prices))' "$directory/report.py"
