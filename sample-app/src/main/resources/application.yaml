numerator:
  sequences:
    order: { pattern: "ORD-{date:yyyyMMdd}-{seq:6}" }

server:
  address: 127.0.0.1

spring:
  application:
    name: sample-app
  datasource:
    # Spring closes the database, not H2's shutdown hook. Each commit is written at once.
    url: jdbc:h2:file:./data/shop;DB_CLOSE_ON_EXIT=FALSE;WRITE_DELAY=0
    username: sa
  jpa:
    open-in-view: false
    hibernate:
      ddl-auto: update
