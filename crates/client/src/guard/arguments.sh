# shellcheck shell=sh disable=SC2034
# Reads Terraform's command line as Terraform does.

fauxzone_newline='
'

# Takes the real program, the name that it was called by, and its arguments. Changes to the folder that it works in.
# Sets:
#   program, name  the first two
#   command        such as `apply` or `state rm`; empty if it only asks for help or the version
#   variable       the TF_CLI_ARGS_ variable of a command that can write a state; otherwise empty
#   others         the arguments as typed, quoted, but for those that name a state or a saved plan
# and what read_options sets.
read_arguments() {
  program=$1
  name=$2
  shift 2
  command=
  variable=
  while [ $# -gt 0 ] && [ -z "$command" ]; do
    case $1 in
      -chdir=*) CDPATH='' cd -P -- "${1#*=}" || exit ;;
      -*) ;;
      *) command=$1 ;;
    esac
    shift
  done
  case $command in
    env) command=workspace ;;
  esac
  case $command in
    state | workspace) [ $# -eq 0 ] || { command="$command $1" && shift; } ;;
  esac

  case $command in
    apply | destroy | refresh | import | taint | untaint | init | force-unlock | 'workspace delete' | \
      'state mv' | 'state rm' | 'state push' | 'state replace-provider')
      variable=TF_CLI_ARGS_$(printf %s "$command" | tr ' -' __)
      ;;
    *) return ;;
  esac

  read_options "$@"
  typed=$others
  # Terraform splits these variables as a shell would, and so does xargs.
  eval "from_variables=\"\${$variable-} \${TF_CLI_ARGS-}\""
  from_variables=$(printf '%s\n' "$from_variables" | xargs printf '%s\n')
  set -f
  IFS=$fauxzone_newline
  # shellcheck disable=SC2086
  set -- $from_variables "$@"
  unset IFS
  set +f
  read_options "$@"
  others=$typed
}

# Sets:
#   state, state_out, backup, backup_out  the files that the options of those names give
#   migrates, reconfigures, skips_backend  for `init`; non-empty for yes
#   saved_plan, last                       a plan file among the arguments, and the last argument
read_options() {
  state='' state_out='' backup='' backup_out='' migrates='' reconfigures='' skips_backend=''
  saved_plan='' last='' others='' awaited=''
  for argument in "$@"; do
    last=$argument
    option=$argument
    if [ -n "$awaited" ]; then
      option=$awaited=$argument
      awaited=
    fi
    case $option in
      --?*) option=${option#-} ;;
    esac
    case $option in
      -h | -help | -v | -version) command= ;;
      -state | -state-out | -backup | -backup-out) awaited=$option ;;
      -state=*) state=${option#*=} ;;
      -state-out=*) state_out=${option#*=} ;;
      -backup=*) backup=${option#*=} ;;
      -backup-out=*) backup_out=${option#*=} ;;
      -migrate-state=false | -force-copy=false) ;;
      -migrate-state* | -force-copy*) migrates=yes ;;
      -reconfigure*) reconfigures=yes ;;
      -backend=false) skips_backend=yes ;;
      *)
        # A saved plan is a zip archive.
        if starts_with "$argument" PK; then
          saved_plan=$argument
        else
          others="$others $(quote "$argument")"
        fi
        ;;
    esac
  done
}

# Whether $1 is a file that starts with the text $2.
starts_with() {
  [ -f "$1" ] && [ "$(head -c ${#2} <"$1" | tr -d '\0')" = "$2" ]
}

# Prints a word as a shell would need it.
quote() {
  case $1 in
    '' | *[!A-Za-z0-9_./=:,@+-]*) printf "'%s'" "$(printf '%s\n' "$1" | sed "s/'/'\\\\''/g")" ;;
    *) printf %s "$1" ;;
  esac
}
