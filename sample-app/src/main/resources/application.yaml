numerator:
  sequences:
    order: { pattern: "ORD-{date:yyyyMMdd}-{seq:6}" }
    invoice: { pattern: "INV-{shop}-{date:yyyy}-{seq:5}", type: gapless }
    voucher:
      pattern: "{seq:10}{check}"
      alphabet: crockford32
      # The demo key is public, so anyone can compute its codes. Set VOUCHER_KEY before the first voucher is issued.
      scramble-key: "${VOUCHER_KEY:demo-key-not-for-production}"

server:
  address: 127.0.0.1

spring:
  application:
    name: sample-app
  data:
    redis:
      repositories:
        enabled: false
  datasource:
    # Spring closes the database, not H2's shutdown hook. Each commit is written at once.
    url: jdbc:h2:file:./data/shop;DB_CLOSE_ON_EXIT=FALSE;WRITE_DELAY=0
    username: sa
  jackson:
    deserialization:
      # 9.99 is not a number of cents.
      accept-float-as-int: false
  jpa:
    open-in-view: false
    hibernate:
      ddl-auto: update

---
# Without the profile full, the shop needs nothing but H2.
spring:
  config:
    activate:
      on-profile: "!full"
  autoconfigure:
    exclude:
      - org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration
      - org.springframework.boot.data.redis.autoconfigure.DataRedisReactiveAutoConfiguration
      - org.springframework.boot.rabbitmq.autoconfigure.RabbitAutoConfiguration
      - org.springframework.boot.security.autoconfigure.UserDetailsServiceAutoConfiguration
      - org.springframework.boot.session.autoconfigure.SessionAutoConfiguration
      - org.springframework.boot.session.data.redis.autoconfigure.SessionDataRedisAutoConfiguration
