package io.lanework.spark.internal;

import java.util.Locale;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkContext$;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.internal.SQLConf;

/** Lanework's settings, and what follows from Spark's. */
public final class Settings {
    /** The parts that a session can turn off. */
    public enum Part {
        SORT_MERGE_JOIN("sortMergeJoin"),
        BROADCAST_JOIN("broadcastJoin"),
        COLUMNAR_EXCHANGE("columnarExchange"),
        COLUMNAR_JOIN("columnarJoin"),
        AGGREGATE("aggregate");

        private final String key;

        Part(String name) {
            key = "spark.lanework." + name + ".enabled";
        }

        public boolean isOn(SQLConf conf) {
            String value = conf.getConfString(key, "true").strip().toLowerCase(Locale.ROOT);
            if (!value.equals("true") && !value.equals("false")) {
                throw new IllegalArgumentException(key + " is '" + value + "', but must be true or false");
            }
            return value.equals("true");
        }

        public void require(SQLConf conf) {
            Unsupported.unless(isOn(conf), key + " is false");
        }
    }

    public static final String MEMORY_PER_TASK = "spark.lanework.memoryPerTask";

    public static final String MIN_INPUT_SIZE = "spark.lanework.minInputSize";

    /** A spilling join needs about this much. */
    public static final long MIN_MEMORY = 4 << 20;

    /** What Spark keeps of the heap for itself. */
    private static final long RESERVED_HEAP = 300 << 20;

    private Settings() {}

    /** Setting up for columns takes some milliseconds, which a stage of less input than this would not repay. */
    public static long minInputBytes(SQLConf session) {
        return bytes(MIN_INPUT_SIZE, session.getConfString(MIN_INPUT_SIZE, "256k"));
    }

    private static long bytes(String key, String value) {
        try {
            return JavaUtils.byteStringAsBytes(value);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException(key + " is '" + value + "', but must be a size such as 64m", e);
        }
    }

    /**
     * The native memory of one task's joins: half of its share of the execution memory. Unless Spark knows that as off-heap memory, it must also
     * fit in the container beside the heap, and takes at most half of the room there.
     */
    public static long memoryPerTask(SparkContext spark, SQLConf session) {
        String asked = session.getConfString(MEMORY_PER_TASK, "");
        if (!asked.isEmpty()) {
            return Math.max(MIN_MEMORY, bytes(MEMORY_PER_TASK, asked));
        }
        SparkConf conf = spark.getConf();
        int cores = spark.isLocal()
                ? SparkContext$.MODULE$.numDriverCores(spark.master())
                : conf.getInt("spark.executor.cores", Runtime.getRuntime().availableProcessors());
        long tasks = Math.max(1, (long) (cores / conf.getDouble("spark.task.cpus", 1)));
        return Math.max(MIN_MEMORY, sharedMemory(conf, spark.isLocal()) / tasks / 2);
    }

    private static long sharedMemory(SparkConf conf, boolean isLocal) {
        if (conf.getBoolean("spark.memory.offHeap.enabled", false)) {
            return conf.getSizeAsBytes("spark.memory.offHeap.size", "0");
        }
        long heap = isLocal ? Runtime.getRuntime().maxMemory() : conf.getSizeAsMb("spark.executor.memory", "1g") << 20;
        long execution = (long) ((heap - RESERVED_HEAP) * conf.getDouble("spark.memory.fraction", 0.6));
        long usualOverhead = Math.max(conf.getSizeAsMb("spark.executor.minMemoryOverhead", "384m"), (long)
                ((heap >> 20) * conf.getDouble("spark.executor.memoryOverheadFactor", 0.1)));
        return isLocal
                ? execution
                : Math.min(execution, conf.getSizeAsMb("spark.executor.memoryOverhead", usualOverhead + "m") << 20);
    }
}
