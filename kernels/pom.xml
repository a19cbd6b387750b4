<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.lanework</groupId>
    <artifactId>lanework-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>lanework-kernels</artifactId>
  <description>SIMD dispatch, columns, workspaces, prefix sums and selections</description>
</project>
