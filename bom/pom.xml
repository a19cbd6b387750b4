<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.lanework</groupId>
    <artifactId>lanework-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>lanework-bom</artifactId>
  <description>The versions of all Lanework jars, which it inherits</description>
  <packaging>pom</packaging>
</project>
