<included>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <charset>UTF-8</charset>
      <pattern>%d{"yyyy-MM-dd'T'HH:mm:ss.SSSX", UTC, en} %-5level %msg%n</pattern>
    </encoder>
  </appender>
</included>
