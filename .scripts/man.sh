#!/bin/sh
# Prints the man page, made from the binary's own help so that the two cannot disagree.
# Usage: man.sh BINARY
set -eu
livelink=$1

escape() { sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e "s/'/\\\\(aq/g" -e 's/^\./\\\&./'; }

# A help text's usage line becomes a heading, and each option a tagged paragraph.
section() {
    escape | awk '
        /^Usage: / { print ".SS " substr($0, 8); next }
        /^Options:/ { options = 1; next }
        /^$/ || /^  \\-h, / { next }
        options && match(substr($0, 3), /  +/) {
            print ".TP\n.B " substr($0, 3, RSTART - 1) "\n" substr($0, RSTART + RLENGTH + 2)
            next
        }
        { print }'
}

version=$("$livelink" --version)
cat <<END
.TH LIVELINK 1 "" "$version" "User Commands"
.nh
.ad l
.SH NAME
livelink \\- edit a scene while its world runs
.SH SYNOPSIS
.B livelink
.I COMMAND
.RI [ ARGUMENTS ]
.SH DESCRIPTION
livelink keeps an authoring scene and a running world.
An edit reconverts only what it affects, so the game keeps its state.
Edits come from the browser inspector, from tools over JSON\\-RPC, or from a text editor.
.PP
Results go to standard output, and diagnostics to standard error.
.SH OPTIONS
.TP
.B \\-h, \\-\\-help
Print the help, or after a command its own
.TP
.B \\-V, \\-\\-version
Print the version
.SH COMMANDS
END
for command in $("$livelink" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z-]*\) .*/\1/p'); do
    "$livelink" "$command" --help | section
done
cat <<'END'
.SH EXIT STATUS
0 on success, 1 for bad input or a failed check, and 2 for wrong usage.
.SH FILES
.TP
.I .livelink/
Beside a scene that is served: its lock, and the journal of its unsaved edits.
.SH SEE ALSO
The manual, in
.I share/livelink/docs
under the prefix where livelink is installed, and the examples beside it.
END
