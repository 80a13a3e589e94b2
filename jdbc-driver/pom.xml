<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.lakeport</groupId>
    <artifactId>lakeport</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>jdbc-driver</artifactId>
  <description>The jdbc:lakeport: driver</description>

  <properties>
    <maven.compiler.release>11</maven.compiler.release>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.microsoft.sqlserver</groupId>
      <artifactId>mssql-jdbc</artifactId>
      <!-- The jar holds its own copy, so users need no other. -->
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>lakeport-jdbc</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- Otherwise a second build would relocate the first one's result. -->
          <forceCreation>true</forceCreation>
          <archive>
            <manifest>
              <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
            </manifest>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <filters>
                <filter>
                  <artifact>com.microsoft.sqlserver:mssql-jdbc</artifact>
                  <excludes>
                    <!-- Its signature, and its own entry for ServiceLoader. -->
                    <exclude>META-INF/**</exclude>
                  </excludes>
                </filter>
                <filter>
                  <artifact>com.fasterxml.jackson.core:jackson-core</artifact>
                  <excludes>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/services/**</exclude>
                    <exclude>META-INF/versions/**</exclude>
                  </excludes>
                </filter>
              </filters>
              <relocations>
                <relocation>
                  <pattern>com.fasterxml.jackson</pattern>
                  <shadedPattern>io.lakeport.jdbc.internal.jackson</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.microsoft.sqlserver</pattern>
                  <shadedPattern>io.lakeport.jdbc.internal.sqlserver</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>microsoft.sql</pattern>
                  <shadedPattern>io.lakeport.jdbc.internal.sql</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>mssql.googlecode</pattern>
                  <shadedPattern>io.lakeport.jdbc.internal.googlecode</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>mssql.security</pattern>
                  <shadedPattern>io.lakeport.jdbc.internal.security</shadedPattern>
                </relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
