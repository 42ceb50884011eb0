# shellcheck shell=bash
# What MySQL and MariaDB have in common.

ready_line="ready for connections"
shutdown_signal=TERM
discard_signal=KILL

# launch_mysqld PROGRAM OPTION...
launch_mysqld() {
  local program=$1
  shift
  cat >"$dir/init.sql" <<SQL
CREATE DATABASE IF NOT EXISTS $database CHARACTER SET utf8mb4;
CREATE USER IF NOT EXISTS '$admin'@'%' IDENTIFIED BY '$password';
GRANT ALL ON *.* TO '$admin'@'%' WITH GRANT OPTION;
SQL
  launch "$program" --no-defaults --datadir="$dir/data" --tmpdir="$dir" --socket="$dir/socket" \
    --bind-address=127.0.0.1 --port="$port" --skip-name-resolve --max-connections="$max_connections" \
    --init-file="$dir/init.sql" "$@"
}
