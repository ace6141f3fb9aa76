#compdef starkeep
# The program knows its commands, its flags and the warehouse's names.
local -a line found
line=("${(@Q)words[1,CURRENT]}")
line=("${(@)line/#\~\//$HOME/}")
found=(${(f)"$($line[1] complete -- "${(@)line[2,-1]}" 2>/dev/null)"})
compadd -a found || _files
