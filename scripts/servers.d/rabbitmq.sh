# shellcheck shell=bash

ready_line="Server startup complete"
shutdown_signal=TERM
discard_signal=KILL

install_programs() {
  from_conda_forge rabbitmq-server
}

initialise() {
  reserve_port "$dir/distribution-port"
  reserve_port "$dir/epmd-port"
  echo "[]." >"$dir/enabled_plugins"
  cat >"$dir/rabbitmq.conf" <<CONF
listeners.tcp.1 = 127.0.0.1:$port
default_user = $admin
default_pass = '$password'
log.console = true
log.file = false
CONF
}

# The port mapper that RabbitMQ starts by itself would outlive it, so one shell is the parent of both.
serve() {
  # shellcheck disable=SC2016
  launch env HOME="$dir" PATH="$programs/bin:$PATH" LANG=C.UTF-8 \
    ERL_EPMD_ADDRESS=127.0.0.1 ERL_EPMD_PORT="$(<"$dir/epmd-port")" \
    RABBITMQ_NODENAME=rabbit@localhost RABBITMQ_DIST_PORT="$(<"$dir/distribution-port")" \
    RABBITMQ_CONF_ENV_FILE="$dir/rabbitmq-env.conf" RABBITMQ_CONFIG_FILE="$dir/rabbitmq.conf" \
    RABBITMQ_ENABLED_PLUGINS_FILE="$dir/enabled_plugins" RABBITMQ_MNESIA_BASE="$dir/data" RABBITMQ_LOG_BASE="$dir" \
    RABBITMQ_ALLOW_INPUT=true RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS="-noinput -kernel inet_dist_use_interface {127,0,0,1}" \
    sh -c 'epmd & mapper=$!
      "$0" & broker=$!
      trap "kill $broker; wait $broker" TERM
      wait $broker
      kill $mapper
      wait' "$programs/lib/rabbitmq/sbin/rabbitmq-server"
}

url() {
  echo "amqp://127.0.0.1:$port"
}
