# shellcheck shell=bash
# shellcheck source=lib/mysql-family.sh
. "$lib/mysql-family.sh"

install_programs() {
  from_conda_forge mysql-server=8.4
}

initialise() {
  "${unprivileged[@]}" "$programs/bin/mysqld" --no-defaults --initialize-insecure --datadir="$dir/data" --tmpdir="$dir"
}

serve() {
  launch_mysqld "$programs/bin/mysqld" --mysqlx=OFF
}

url() {
  echo "jdbc:mysql://127.0.0.1:$port/$database"
}
