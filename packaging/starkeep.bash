# Completion for starkeep. The program knows its commands, its flags and the warehouse's names.
_starkeep() {
    # Not COMP_WORDS, in which bash has cut a URL at each colon.
    local line=${COMP_LINE:0:COMP_POINT} words
    read -ra words <<<"$line"
    [[ $line == *[[:space:]] ]] && words+=('')
    words=("${words[@]//[\"\']/}")
    words=("${words[@]/#\~\//$HOME/}")
    mapfile -t COMPREPLY < <("${words[0]}" complete -- "${words[@]:1}" 2>/dev/null)
}
complete -o default -F _starkeep starkeep
