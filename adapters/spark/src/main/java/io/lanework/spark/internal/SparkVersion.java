package io.lanework.spark.internal;

import java.util.List;
import org.apache.spark.package$;

/** The operators build on Spark's internals, which change from one line of releases to the next. */
public final class SparkVersion {
    public static final String RUNNING = package$.MODULE$.SPARK_VERSION();

    /** The lines that the tests run on. */
    public static final List<String> KNOWN = List.of("4.2", "4.3");

    private SparkVersion() {}

    public static boolean isKnown(String version) {
        return KNOWN.stream().anyMatch(line -> version.startsWith(line + "."));
    }
}
