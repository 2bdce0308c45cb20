<configuration>
  <include resource="log-${strait.log.format:-text}.xml"/>

  <!-- Strait says in its own words what these would: a node or the journal is out of reach. -->
  <logger name="org.apache.pekko" level="${strait.log.libraries:-ERROR}"/>
  <logger name="com.zaxxer.hikari" level="${strait.log.libraries:-ERROR}"/>
  <logger name="io.strait.persistence.trail.TrailWriter" level="${strait.log.libraries:-OFF}"/>
  <logger name="slick" level="${strait.log.libraries:-ERROR}"/>
  <!-- Its errors can quote rows. -->
  <logger name="io.debezium" level="${strait.log.libraries:-OFF}"/>
  <logger name="org.apache.hadoop" level="${strait.log.libraries:-OFF}"/>
  <logger name="org.apache.parquet" level="${strait.log.libraries:-OFF}"/>
  <logger name="org.apache.kafka" level="${strait.log.libraries:-OFF}"/>
  <logger name="org.apache.iceberg" level="${strait.log.libraries:-OFF}"/>
  <logger name="io.strait" level="${strait.log.level:-INFO}"/>

  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
