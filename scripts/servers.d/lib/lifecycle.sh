# shellcheck shell=bash
# Starts and stops servers. To add one, put NAME.sh in servers.d. It defines:
#   install_programs   puts the server's programs into $programs
#   initialise         creates its data under $dir, with the account $admin and $password
#   serve              starts it on $port, through `launch`
#   url                prints its address
#   ready_line         what it logs once it takes connections
#   shutdown_signal    the signal for a clean shutdown
#   discard_signal     the quickest signal that leaves nothing behind outside $dir

lib=$(dirname "${BASH_SOURCE[0]}")
admin=test_admin
database=numerator_test
max_connections=500
patience_seconds=120

# PostgreSQL refuses to run as root, so root's servers run as nobody, from a folder that nobody can read.
if ((EUID == 0)); then
  unprivileged=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups)
  cache=${SERVERS_CACHE:-/var/cache/numerator-servers}
else
  unprivileged=()
  cache=${SERVERS_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/numerator-servers}
fi
cache=$(realpath -m "$cache")

# shellcheck source=install.sh
. "$lib/install.sh"

fail() {
  echo "servers: $*" >&2
  exit 1
}

# logged LOG MESSAGE COMMAND...: runs the command quietly, and shows its output only if it fails.
logged() {
  local log=$1 message=$2 status
  shift 2
  # Not `if` or `||`, which would switch off errexit inside the command.
  set +e
  (
    set -e
    "$@"
  ) >"$log" 2>&1 </dev/null
  status=$?
  set -e
  ((status == 0)) || fail "$message:"$'\n'"$(tail -n 30 "$log")"
}

known_servers() {
  basename -s .sh "$lib"/../*.sh
}

require_known() {
  known_servers | grep -xF -- "$1" >/dev/null || fail "unknown server '$1'; known are: $(known_servers | xargs)"
}

# Reads a server's definition. Call it in a subshell, as all definitions use the same names.
define() {
  server=$1
  programs=$cache/$server
  # shellcheck source=/dev/null
  . "$lib/../$server.sh"
}

# reserve_port FILE: writes a free port into the file, which is in a server's folder and named *port.
reserve_port() {
  local port
  # Below the ephemeral range, so that no outgoing connection takes the port while its server is down.
  while port=$((20000 + RANDOM % 12000)); do
    grep -qs ":$(printf %04X "$port") " /proc/net/tcp /proc/net/tcp6 || grep -qsx "$port" "$run"/*/*port || break
  done
  echo "$port" >"$1"
}

# Gives a server its folder in $run, a password and a port.
allocate() {
  mkdir -m 700 "$run/$1"
  reserve_port "$run/$1/port"
  od -An -N12 -tx1 /dev/urandom | tr -d ' ' >"$run/$1/password"
  ((EUID != 0)) || chown nobody "$run/$1"
}

# Defines a server, and enters its folder.
load() {
  define "$1"
  dir=$run/$server
  [[ -d $dir ]] || return
  port=$(<"$dir/port")
  password=$(<"$dir/password")
  cd "$dir" || return
  umask 022
}

# Runs a server in a session of its own, where it outlives its starter and Ctrl-C does not reach it.
# A small parent reaps it and notes its end, so that we never signal a process id that has been reused.
launch() {
  rm -f "$dir/pid" "$dir/ended"
  # shellcheck disable=SC2016
  setsid --fork sh -c '"$@" & echo $! >pid; wait; touch ended' sh "${unprivileged[@]}" "$@" \
    >"$dir/server.log" 2>&1 </dev/null
  await "did not launch" test -s "$dir/pid"
}

running() {
  [[ -s $dir/pid && ! -e $dir/ended ]]
}

ready() {
  running || fail "$server ended while starting:"$'\n'"$(tail -n 30 "$dir/server.log")"
  grep -qF "$ready_line" "$dir/server.log"
}

# await COMPLAINT COMMAND...
await() {
  local complaint=$1 deadline=$((SECONDS + patience_seconds))
  shift
  until "$@"; do
    ((SECONDS < deadline)) || fail "$server $complaint within $patience_seconds s:"$'\n'"$(tail -n 30 "$dir/server.log")"
    sleep 0.1
  done
}

start() {
  running || serve
  await "was not ready" ready
}

# halt SIGNAL: signals the server, and waits for its end.
halt() {
  running || return 0
  local pid children=()
  pid=$(<"$dir/pid")
  if [[ $1 == KILL ]]; then
    # A crash takes the server's child processes too. Stopped, it can't fork one that we would miss.
    kill -STOP "$pid"
    mapfile -t children < <(grep -lsx "PPid:.$pid" /proc/[0-9]*/status | cut -d/ -f3)
  fi
  kill "-$1" "$pid" "${children[@]}" 2>/dev/null || true
  await "did not stop" test -e "$dir/ended"
  for pid in "${children[@]}"; do
    await "left process $pid, which did not end" test ! -e "/proc/$pid/exe"
  done
}
