<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.lanework</groupId>
    <artifactId>lanework-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>lanework-aggregate</artifactId>
  <description>Grouping and aggregate functions</description>

  <properties>
    <!-- DuckDB, the oracle, needs native access. -->
    <test.checked>--enable-native-access=ALL-UNNAMED -Dlanework.checked=true</test.checked>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.lanework</groupId>
      <artifactId>lanework-kernels</artifactId>
    </dependency>
    <dependency>
      <groupId>io.lanework</groupId>
      <artifactId>lanework-radix</artifactId>
    </dependency>
    <dependency>
      <groupId>io.lanework</groupId>
      <artifactId>lanework-simd-sort</artifactId>
    </dependency>
    <dependency>
      <groupId>io.lanework</groupId>
      <artifactId>lanework-simd-hash</artifactId>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <version>${duckdb.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
