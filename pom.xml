<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>io.lanework</groupId>
  <artifactId>lanework-parent</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>

  <name>Lanework</name>
  <description>SIMD sorts, hashing, partitioning and joins for the JVM</description>

  <modules>
    <module>codegen</module>
    <module>kernels</module>
    <module>radix</module>
    <module>simd-sort</module>
    <module>simd-hash</module>
    <module>joins</module>
    <module>aggregate</module>
    <module>adapters/arrow</module>
    <module>adapters/spark</module>
    <module>bom</module>
    <module>native-bench</module>
  </modules>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <project.build.outputTimestamp>2026-12-25T00:00:00Z</project.build.outputTimestamp>
    <maven.compiler.release>25</maven.compiler.release>
    <maven.compiler.failOnWarning>true</maven.compiler.failOnWarning>
    <lanework.root>${project.basedir}/..</lanework.root>
    <arrow.version>19.0.0</arrow.version>
    <jmh.version>1.37</jmh.version>
    <hash4j.version>0.31.0</hash4j.version>
    <parquet.version>1.18.2</parquet.version>
    <duckdb.version>2.0.0.1</duckdb.version>
    <picocli.version>4.7.7</picocli.version>
    <tpch.version>1.4</tpch.version>
    <errorprone.paths/>
    <errorprone>-Xplugin:ErrorProne -XepOpt:NullAway:OnlyNullMarked=true -XepOpt:NullAway:JSpecifyMode=true -XepOpt:NullAway:CustomInitializerAnnotations=org.openjdk.jmh.annotations.Setup -XepOpt:NullAway:ExcludedFieldAnnotations=org.openjdk.jmh.annotations.Param,picocli.CommandLine.Spec ${errorprone.paths}</errorprone>
    <errorprone.source>${errorprone} -Xep:NullAway:ERROR -Xep:RequireExplicitNullMarking:ERROR</errorprone.source>
    <errorprone.tests>${errorprone} -Xep:NullAway:OFF -Xep:RequireExplicitNullMarking:OFF</errorprone.tests>
    <test.skipOtherWidths>true</test.skipOtherWidths>
    <test.groups>!long &amp; !slow</test.groups>
    <!-- What does not depend on the vector path runs only in the default mode. -->
    <test.groupsOnEveryPath>(${test.groups}) &amp; !once</test.groupsOnEveryPath>
    <test.groupsOnOtherWidths>${test.groups}</test.groupsOnOtherWidths>
    <!-- Test JVMs spend much of their time compiling, which this collector's simple barriers shorten. -->
    <test.flags>-XX:+UseSerialGC</test.flags>
    <!-- How the scalar path comes to run with every bounds check. -->
    <test.checked>--illegal-native-access=deny</test.checked>
    <arrow.flags>--add-opens=java.base/java.nio=ALL-UNNAMED --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow</arrow.flags>
    <vectors>--add-modules jdk.incubator.vector</vectors>
    <vectors.required>${vectors} -Dlanework.simd=required</vectors.required>
    <!-- Any flag that the JVM needs before it uses 512-bit vectors. -->
    <vectors.widest></vectors.widest>
  </properties>

  <!-- This is the BOM too, so it manages nothing but Lanework's jars. -->
  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.lanework</groupId>
        <artifactId>lanework-kernels</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.lanework</groupId>
        <artifactId>lanework-radix</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.lanework</groupId>
        <artifactId>lanework-simd-sort</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.lanework</groupId>
        <artifactId>lanework-simd-hash</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.lanework</groupId>
        <artifactId>lanework-joins</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.lanework</groupId>
        <artifactId>lanework-aggregate</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.lanework</groupId>
        <artifactId>lanework-arrow</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.lanework</groupId>
        <artifactId>lanework-spark</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.14.5</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-resources-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.5.1</version>
        </plugin>
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>exec-maven-plugin</artifactId>
          <version>3.6.4</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <version>3.5.6</version>
          <configuration>
            <useModulePath>false</useModulePath>
            <groups>${test.groups}</groups>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>

    <plugins>
      <plugin>
        <artifactId>maven-enforcer-plugin</artifactId>
        <version>3.6.3</version>
        <executions>
          <execution>
            <goals>
              <goal>enforce</goal>
            </goals>
            <configuration>
              <rules>
                <requireJavaVersion>
                  <version>[25,)</version>
                  <message>Lanework needs JDK 25. Point JAVA_HOME at one, or use ./lanework, which finds it.</message>
                </requireJavaVersion>
              </rules>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.15.0</version>
        <configuration>
          <compilerArgs>
            <arg>--add-modules=jdk.incubator.vector</arg>
            <!-- "module" objects to qualified exports to modules that are built later, and "exports" would
                 have JSpecify required transitively, which makes users need it too. -->
            <arg>-Xlint:all,-incubating,-module,-exports,-processing</arg>
            <!-- Linking each concatenation at run time would add milliseconds to the first call. -->
            <arg>-XDstringConcat=inline</arg>
            <arg>-XDcompilePolicy=simple</arg>
            <arg>--should-stop=ifError=FLOW</arg>
            <arg>${errorprone.source}</arg>
          </compilerArgs>
          <annotationProcessorPaths>
            <path>
              <groupId>com.google.errorprone</groupId>
              <artifactId>error_prone_core</artifactId>
              <version>2.50.0</version>
            </path>
            <path>
              <groupId>com.uber.nullaway</groupId>
              <artifactId>nullaway</artifactId>
              <version>0.14.4</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <useModulePath>false</useModulePath>
              <compilerArgs>
                <arg>--add-modules=jdk.incubator.vector</arg>
                <arg>-Xlint:all,-incubating,-processing,-classfile</arg>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
                <arg>${errorprone.tests}</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.10.4</version>
        <configuration>
          <java>
            <includes>
              <include>src/**/*.java</include>
            </includes>
            <palantirJavaFormat>
              <version>2.103.0</version>
            </palantirJavaFormat>
          </java>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>check</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- A module with kernels expands their templates, and runs its tests in one JVM for each path. -->
    <profile>
      <id>kernels</id>
      <activation>
        <file>
          <exists>${basedir}/src/main/templates</exists>
        </file>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <dependencies>
              <dependency>
                <groupId>io.lanework</groupId>
                <artifactId>lanework-codegen</artifactId>
                <version>${project.version}</version>
              </dependency>
            </dependencies>
            <executions>
              <execution>
                <id>expand-templates</id>
                <phase>generate-sources</phase>
                <goals>
                  <goal>java</goal>
                </goals>
                <configuration>
                  <mainClass>io.lanework.codegen.Generator</mainClass>
                  <includePluginDependencies>true</includePluginDependencies>
                  <includeProjectDependencies>false</includeProjectDependencies>
                  <arguments>
                    <argument>${project.basedir}/src/main/templates</argument>
                    <argument>${project.build.directory}/generated-sources/templates</argument>
                  </arguments>
                  <sourceRoot>${project.build.directory}/generated-sources/templates</sourceRoot>
                </configuration>
              </execution>
              <execution>
                <id>link-lambdas</id>
                <phase>process-classes</phase>
                <goals>
                  <goal>java</goal>
                </goals>
                <configuration>
                  <mainClass>io.lanework.codegen.LambdaLinker</mainClass>
                  <includePluginDependencies>true</includePluginDependencies>
                  <arguments>
                    <argument>${project.build.outputDirectory}</argument>
                  </arguments>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <execution>
                <id>default-test</id>
                <configuration>
                  <reportNameSuffix>widest</reportNameSuffix>
                  <groups>${test.groupsOnEveryPath}</groups>
                  <argLine>${test.flags} ${vectors.required} ${vectors.widest} -Dlanework.test.bits=widest --enable-native-access=ALL-UNNAMED</argLine>
                </configuration>
              </execution>
              <execution>
                <id>default-mode</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <reportNameSuffix>auto</reportNameSuffix>
                  <argLine>${test.flags} ${vectors} ${vectors.widest} -Dlanework.test.bits=auto --enable-native-access=ALL-UNNAMED</argLine>
                </configuration>
              </execution>
              <execution>
                <id>avx2</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <skip>${test.skipOtherWidths}</skip>
                  <groups>${test.groupsOnOtherWidths}</groups>
                  <reportNameSuffix>avx2</reportNameSuffix>
                  <argLine>${test.flags} ${vectors.required} -Dlanework.test.bits=256 -XX:+IgnoreUnrecognizedVMOptions -XX:UseAVX=2</argLine>
                </configuration>
              </execution>
              <execution>
                <id>128</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <skip>${test.skipOtherWidths}</skip>
                  <groups>${test.groupsOnOtherWidths}</groups>
                  <reportNameSuffix>128</reportNameSuffix>
                  <argLine>${test.flags} ${vectors.required} -Dlanework.test.bits=128 -Dlanework.vectorBits=128</argLine>
                </configuration>
              </execution>
              <execution>
                <id>no-module</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <reportNameSuffix>no-module</reportNameSuffix>
                  <groups>${test.groupsOnEveryPath}</groups>
                  <argLine>${test.flags} -Dlanework.test.bits=0 ${test.checked}</argLine>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- The narrower vectors are tested only where they are named. -->
    <profile>
      <id>other-widths</id>
      <activation>
        <property>
          <name>lanework.test.only</name>
        </property>
      </activation>
      <properties>
        <test.skipOtherWidths>false</test.skipOtherWidths>
      </properties>
    </profile>

    <!-- ./lanework test, and the build for the demo: compile, and check nothing else. -->
    <profile>
      <id>quick</id>
      <properties>
        <errorprone.source>-Xlint:-options</errorprone.source>
        <errorprone.tests>-Xlint:-options</errorprone.tests>
        <spotless.check.skip>true</spotless.check.skip>
        <maven.javadoc.skip>true</maven.javadoc.skip>
        <maven.source.skip>true</maven.source.skip>
      </properties>
    </profile>

    <!-- ./lanework check: the tests that ./lanework test leaves out, and all of them on 256 and 128 bits. -->
    <profile>
      <id>slow</id>
      <properties>
        <test.skipOtherWidths>false</test.skipOtherWidths>
        <test.groups>slow &amp; !long</test.groups>
        <test.groupsOnOtherWidths>!long &amp; !once</test.groupsOnOtherWidths>
      </properties>
    </profile>

    <!-- A module that lists an API is published. -->
    <profile>
      <id>library</id>
      <activation>
        <file>
          <exists>${basedir}/api.txt</exists>
        </file>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>build-helper-maven-plugin</artifactId>
            <version>3.6.2</version>
            <executions>
              <execution>
                <id>share-fixtures</id>
                <goals>
                  <goal>add-test-source</goal>
                </goals>
                <configuration>
                  <sources>
                    <source>${lanework.root}/kernels/src/fixtures/java</source>
                  </sources>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-source-plugin</artifactId>
            <version>3.4.0</version>
            <executions>
              <execution>
                <goals>
                  <goal>jar-no-fork</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <version>3.12.0</version>
            <configuration>
              <doclint>all,-missing</doclint>
              <excludePackageNames>*.internal:*.internal.*</excludePackageNames>
              <detectOfflineLinks>false</detectOfflineLinks>
              <notimestamp>true</notimestamp>
              <quiet>true</quiet>
              <additionalOptions>--add-modules=jdk.incubator.vector --no-fonts</additionalOptions>
              <additionalJOption>-J-XX:TieredStopAtLevel=1</additionalJOption>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>jar</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
