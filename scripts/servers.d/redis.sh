# shellcheck shell=bash

ready_line="Ready to accept connections"
shutdown_signal=TERM
discard_signal=KILL

install_programs() {
  from_conda_forge redis-server
}

# A write is on disk before it is answered, and no key is ever evicted: an accepted purchase may live only here.
initialise() {
  cat >"$dir/redis.conf" <<CONF
bind 127.0.0.1
port $port
dir "$dir"
appendonly yes
appendfsync always
maxmemory-policy noeviction
save ""
requirepass $password
user $admin on >$password ~* &* +@all
CONF
}

serve() {
  launch "$programs/bin/redis-server" "$dir/redis.conf"
}

url() {
  echo "redis://127.0.0.1:$port"
}
