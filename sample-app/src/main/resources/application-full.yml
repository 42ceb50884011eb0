# The whole shop, on the servers that scripts/servers names in these variables.
spring:
  config:
    import:
      - optional:classpath:sale.yml
      - optional:classpath:link.yml
  datasource:
    url: "${TEST_MYSQL_URL:jdbc:h2:file:./data/full-shop;DB_CLOSE_ON_EXIT=FALSE;WRITE_DELAY=0}"
    username: "${TEST_MYSQL_USER:sa}"
    password: "${TEST_MYSQL_PASSWORD:}"
  data:
    redis:
      host: "${TEST_REDIS_HOST}"
      port: "${TEST_REDIS_PORT}"
      password: "${TEST_REDIS_PASSWORD:}"
      timeout: 10s
  rabbitmq:
    host: "${TEST_RABBITMQ_HOST}"
    port: "${TEST_RABBITMQ_PORT}"
    username: "${TEST_RABBITMQ_USER}"
    password: "${TEST_RABBITMQ_PASSWORD}"
    connection-timeout: 5s
    publisher-confirm-type: correlated
    publisher-returns: true
    listener:
      simple:
        missing-queues-fatal: false
        # After the last of these, the message is parked.
        retry:
          enabled: true
          max-retries: 3
          initial-interval: 200ms
          multiplier: 3
