<?xml version="1.0" encoding="UTF-8"?>
<!-- Also holds for the peers, which run without Spring and would otherwise log at DEBUG while being timed. -->
<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%level %logger: %message%n</pattern>
    </encoder>
  </appender>
  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
