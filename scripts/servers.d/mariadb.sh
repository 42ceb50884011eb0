# shellcheck shell=bash
# shellcheck source=lib/mysql-family.sh
. "$lib/mysql-family.sh"

LD_LIBRARY_PATH=$programs/usr/lib/$(uname -m)-linux-gnu:$programs/lib/$(uname -m)-linux-gnu
export LD_LIBRARY_PATH

install_programs() {
  from_debian mariadb-server-core mariadb-client-core
}

# Servers are initialised side by side, and each deletes the temporary tables that it finds in its tmpdir.
initialise() {
  "${unprivileged[@]}" "$programs/usr/bin/mariadb-install-db" --no-defaults --basedir="$programs/usr" \
    --datadir="$dir/data" --tmpdir="$dir" --skip-test-db --skip-name-resolve --auth-root-authentication-method=socket
}

serve() {
  launch_mysqld "$programs/usr/sbin/mariadbd" --basedir="$programs/usr"
}

url() {
  echo "jdbc:mariadb://127.0.0.1:$port/$database"
}
