#!/bin/sh
# Lists the source files under the working directory: what git knows or would add, and outside a
# checkout, all that no tool made.
set -eu

if [ -n "$(git ls-files 2>/dev/null)" ]; then
    git -c core.quotePath=false ls-files --cached --others --exclude-standard |
        while IFS= read -r file; do [ ! -f "$file" ] || printf '%s\n' "$file"; done
else
    find . \( -name .git -o -name .livelink -o -name node_modules -o -name __pycache__ \
        -o -name build -o -name dist \) -prune -o -type f -print | cut -c 3-
fi
