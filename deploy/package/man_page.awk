# Prints a man page made from the --help of ./PROGRAM, and of each verb that it lists under "Verbs:".
# Given the variables program, version, summary and see_also.

# By split, as awks disagree about backslashes in what gsub puts in.
function replace(text, pattern, replacement,    parts, count, i) {
    count = split(text, parts, pattern)
    text = parts[1]
    for (i = 2; i <= count; i++)
        text = text replacement parts[i]
    return text
}

function escape(text) {
    text = replace(replace(text, "\\\\", "\\e"), "-", "\\-")
    return text ~ /^[.']/ ? "\\&" text : text
}

# Starts a paragraph of prose, a list or literal lines, unless that is what is being written.
function enter(kind) {
    if (block == kind)
        return
    if (block == "literal")
        print ".EE"
    if (kind == "prose" || kind == "literal")
        print ".PP"
    if (kind == "literal")
        print ".EX"
    block = kind
}

function heading(macro, title) {
    enter("")
    print macro " \"" escape(title) "\""
}

# Two spaces end an item's label, unless it is too long for its column; then its last placeholder does.
# Returns the label.
function item(line,    label) {
    if (!match(line, /^[^ ]+( [^ ]+)*  /))
        match(line, /^[^ ]+( [A-Z][^a-z ]*)*/)
    label = substr(line, 1, RLENGTH)
    line = substr(line, RLENGTH + 1)
    sub(/ +$/, "", label)
    sub(/^ +/, "", line)
    enter("list")
    print ".TP\n\\fB" escape(label) "\\fR"
    if (line != "")
        print escape(line)
    return label
}

function translate(verb,    command, line, indent, section, label) {
    command = "./" program " " verb " --help"
    section = "Usage:"
    while ((command | getline line) > 0) {
        if (line ~ /^[A-Z][^.]*:$/)
            section = line
        # Every verb's help repeats the common options and the exit status.
        if (verb != "" && (section == "Options of every verb:" || line ~ /^Exit status:/))
            continue
        match(line, /^ */)
        indent = RLENGTH
        line = substr(line, indent + 1)

        if (line == "" && section == "Usage:") {
            section = ""
            if (verb == "")
                heading(".SH", "DESCRIPTION")
        } else if (line == "" || (line == section && verb != "")) {
            enter("")
        } else if (line == section) {
            heading(".SH", toupper(substr(line, 1, length(line) - 1)))
        } else if (sub(/^Exit status: /, "", line)) {
            heading(".SH", "EXIT STATUS")
            print escape(line)
        } else if (section == "Usage:" || (section == "Examples:" && indent > 0)) {
            sub(/^Usage: /, "", line)
            enter("literal")
            print escape(line)
        } else if (indent == 2) {
            label = item(line)
            if (section == "Verbs:")
                verbs[++verb_count] = label
        } else {
            if (indent == 0)
                enter("prose")
            print escape(line)
        }
    }
    if (close(command) != 0 || section == "Usage:") {
        print "man_page.awk: \"" command "\" failed" > "/dev/stderr"
        exit 1
    }
}

BEGIN {
    print ".\\\" -*- coding: UTF-8 -*-"
    print ".TH " toupper(program) " 1 \"\" \"Detent " version "\""
    print ".nr HY 0" # No hyphenation, as flags appear in the text.
    heading(".SH", "NAME")
    print program " \\- " summary
    heading(".SH", "SYNOPSIS")
    translate("")
    if (verb_count > 0)
        heading(".SH", "EACH VERB")
    for (i = 1; i <= verb_count; i++) {
        heading(".SS", verbs[i])
        translate(verbs[i])
    }
    heading(".SH", "SEE ALSO")
    print ".BR " see_also " (1)"
}
