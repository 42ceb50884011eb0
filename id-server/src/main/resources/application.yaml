# Add clients and sequences in an application.yaml in the working directory. With no client the server does not start.
numerator:
  server:
    enabled: true

server:
  port: 9999

spring:
  application:
    name: id-server
  datasource:
    # Spring closes the database, not H2's shutdown hook. Each commit is written at once.
    url: jdbc:h2:file:./data/numerator;DB_CLOSE_ON_EXIT=FALSE;WRITE_DELAY=0
    username: sa
  servlet:
    multipart:
      enabled: false

management:
  health:
    # The server issues from memory while its database is away. Numerator's own indicator tells when it cannot.
    db:
      enabled: false
