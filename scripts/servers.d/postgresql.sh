# shellcheck shell=bash

ready_line="ready to accept connections"
shutdown_signal=INT
# SIGKILL would leave its shared memory behind.
discard_signal=QUIT

install_programs() {
  from_conda_forge postgresql
}

initialise() {
  "${unprivileged[@]}" "$programs/bin/initdb" --pgdata="$dir/data" --username="$admin" --pwfile="$dir/password" \
    --auth=scram-sha-256 --encoding=UTF8 --no-locale --no-sync
  "${unprivileged[@]}" "$programs/bin/postgres" --single -D "$dir/data" -c exit_on_error=on postgres \
    <<<"CREATE DATABASE $database"
}

serve() {
  launch "$programs/bin/postgres" -D "$dir/data" -h 127.0.0.1 -p "$port" -k "" -N "$max_connections"
}

url() {
  echo "jdbc:postgresql://127.0.0.1:$port/$database"
}
