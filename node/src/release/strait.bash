#!/usr/bin/env bash
# Completes strait's commands and options. Source it; in zsh, after: autoload bashcompinit && bashcompinit

_strait() {
  local program=${COMP_WORDS[0]} typed=${COMP_WORDS[COMP_CWORD]} choices choice
  if [[ $typed == -* ]]; then
    case ${COMP_WORDS[1]} in
      node | replicate | selftest) choices=$("$program" "${COMP_WORDS[1]}" --help | grep -oE -- '--[a-z-]+' | sort -u) ;;
      check) choices=--explain ;;
      demo) choices=$'--keep\n--stop' ;;
      *) choices=$'--json\n--help\n--version' ;;
    esac
  else
    choices=$("$program" --complete "${COMP_WORDS[@]:1:COMP_CWORD}")
  fi 2>/dev/null
  COMPREPLY=()
  while IFS= read -r choice; do
    if [[ -n $choice && $choice == "$typed"* ]]; then COMPREPLY+=("$choice"); fi
  done <<<"$choices"
}

# Where no keyword fits, the shell offers files.
complete -o default -F _strait strait
