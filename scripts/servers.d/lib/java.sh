# shellcheck shell=bash
# Finds the JDK 25 on which the tests of virtual threads run.

export_java_25() {
  [[ -z ${TEST_JAVA_25_HOME:-} ]] || return 0
  local home server=openjdk-25
  local programs=$cache/$server
  for home in "${JAVA_HOME:-}" /usr/lib/jvm/*; do
    if [[ -x $home/bin/java ]] && grep -qs '^JAVA_VERSION="25[."]' "$home/release"; then
      export TEST_JAVA_25_HOME=$home
      return
    fi
  done
  [[ -z ${SERVERS:-} ]] || return 0
  # shellcheck disable=SC2317
  install_programs() {
    from_conda_forge openjdk=25
  }
  install_once
  export TEST_JAVA_25_HOME=$programs/lib/jvm
}
