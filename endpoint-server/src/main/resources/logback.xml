<configuration>
  <!-- Standard error, so that a command's output stays fit for a pipe. -->
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder class="ch.qos.logback.core.encoder.LayoutWrappingEncoder">
      <charset>UTF-8</charset>
      <layout class="io.lakeport.app.logging.LogLayout">
        <format>${LAKEPORT_LOG_FORMAT:-text}</format>
      </layout>
    </encoder>
  </appender>

  <logger name="io.lakeport" level="${LAKEPORT_LOG_LEVEL:-INFO}"/>
  <logger name="io.lakeport.catalog.activity.QueryLog" level="${LAKEPORT_QUERY_LOG_LEVEL:-INHERITED}"/>

  <!-- The storage SDKs log every failed try, in words that can quote keys and signatures. -->
  <logger name="com.azure" level="OFF"/>
  <logger name="com.microsoft.aad" level="OFF"/>
  <logger name="reactor" level="OFF"/>
  <logger name="software.amazon" level="OFF"/>

  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
