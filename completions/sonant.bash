# shellcheck shell=bash
# Completion for bash. The program supplies the words, and bash offers paths when there are none.
_sonant() {
  local piece words=() rest=" $COMP_LINE"
  # Bash cuts KEY=VALUE and cuda:1 into three pieces, so join those that no space precedes.
  for piece in "${COMP_WORDS[@]:0:COMP_CWORD+1}"; do
    if [[ $rest == [[:space:]]* ]]; then words+=("${piece/#\~\//$HOME/}"); else words[-1]+=$piece; fi
    rest=${rest#*"$piece"}
  done
  mapfile -t COMPREPLY < <("${words[0]}" --complete "${words[@]:1}" 2>/dev/null)
  if [[ ${COMPREPLY[0]:-} == *= ]]; then
    compopt -o nospace
  elif [[ ${COMPREPLY[*]} == *.yaml* ]]; then
    compopt -o filenames
  fi
}
complete -o default -F _sonant sonant
