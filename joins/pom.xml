<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.lanework</groupId>
    <artifactId>lanework-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>lanework-joins</artifactId>
  <description>Hash and sort-merge joins</description>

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
    <dependency>
      <groupId>io.trino.tpch</groupId>
      <artifactId>tpch</artifactId>
      <version>${tpch.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.google.jimfs</groupId>
      <artifactId>jimfs</artifactId>
      <version>1.3.2</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
