package io.lanework.spark.internal.columnar;

import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.Settings;
import io.lanework.spark.internal.Unsupported;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.PartitionIdPassthrough;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.rdd.RDD;
import org.apache.spark.shuffle.checksum.RowBasedChecksum;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnsafeRowSerializer;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleOrigin;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Product2;
import scala.jdk.javaapi.CollectionConverters;
import scala.math.BigInt;
import scala.reflect.ClassTag;

/** A shuffle of batches by the hash of their keys. It gives each row the partition that Spark would, and Spark's own shuffle moves the blocks. */
@SuppressWarnings({"serial", "rawtypes", "unchecked"
}) // Spark serializes its own plans; ExchangeBase in codegen explains the raw type
public final class LaneworkExchangeExec extends JavaExchange {
    private static final String ROWS = "numOutputRows";
    private static final String TIME = "partitionTime";

    /** The radix partitioner's limit. With far fewer, a block already has few rows. */
    private static final int MAX_PARTITIONS = 1 << 14;

    private volatile scala.collection.immutable.@Nullable Map<String, SQLMetric> allMetrics;
    private transient @Nullable RDD<InternalRow> blocks;
    private transient @Nullable ShuffleDependency<Object, InternalRow, InternalRow> dependency;
    private transient @Nullable RDD<ColumnarBatch> shuffled;

    /** Spark copies a node by reflection, through a constructor that takes the elements of its product. */
    public LaneworkExchangeExec(
            Partitioning partitioning,
            SparkPlan child,
            ShuffleOrigin origin,
            Option<Object> advisoryPartitionSize,
            boolean pipelined) {
        super(partitioning, child, origin, advisoryPartitionSize, pipelined);
    }

    /** Throws {@link Unsupported} for its partitioning or its types. */
    public static LaneworkExchangeExec of(ShuffleExchangeExec stock) {
        Unsupported.unless(
                stock.outputPartitioning() instanceof HashPartitioning hash
                        && hash.numPartitions() <= MAX_PARTITIONS
                        && !stock.pipelined(),
                "it is no plain shuffle by a hash");
        LaneworkExchangeExec exchange = new LaneworkExchangeExec(
                stock.outputPartitioning(), stock.child(), stock.shuffleOrigin(), stock.advisoryPartitionSize(), false);
        SparkTypes.ofOutput(exchange);
        exchange.keyOrdinals();
        exchange.copyTagsFrom(stock);
        return exchange;
    }

    private List<Expression> keys() {
        return Scala.list(((HashPartitioning) outputPartitioning()).expressions());
    }

    private List<Integer> keyOrdinals() {
        return keys().stream()
                .map(key -> SparkTypes.ordinalOfKey(key, child().output()))
                .toList();
    }

    @Override
    public String nodeName() {
        return "LaneworkExchange";
    }

    @Override
    public boolean supportsColumnar() {
        return true;
    }

    @Override
    public synchronized RDD<InternalRow> inputRDD() {
        if (blocks == null) {
            BlockWriter.Task task = new BlockWriter.Task(
                    SparkTypes.ofOutput(this),
                    keyOrdinals(),
                    keys().stream()
                            .map(key -> key.dataType() instanceof LongType)
                            .toList(),
                    outputPartitioning().numPartitions(),
                    Settings.memoryPerTask(sparkContext(), conf()),
                    hasChecksums(),
                    longMetric(ROWS),
                    longMetric(TIME));
            blocks = InputBatches.of(child()).mapPartitions(task, false, ClassTag.apply(InternalRow.class));
        }
        return blocks;
    }

    private boolean hasChecksums() {
        return conf().shuffleOrderIndependentChecksumEnabled() || conf().shuffleChecksumMismatchFullRetryEnabled();
    }

    @Override
    public synchronized ShuffleDependency<Object, InternalRow, InternalRow> shuffleDependency() {
        if (dependency == null) {
            int partitions = outputPartitioning().numPartitions();
            RowBasedChecksum[] checksums = new RowBasedChecksum[hasChecksums() ? partitions : 0];
            Arrays.setAll(checksums, _ -> new ShuffleBlock.Checksum());
            dependency = new ShuffleDependency<>(
                    inputRDD().map(new ShuffleBlock.WithPartition(), ClassTag.apply(Product2.class)),
                    new PartitionIdPassthrough(partitions),
                    new UnsafeRowSerializer(1, longMetric("dataSize")),
                    Option.empty(),
                    Option.empty(),
                    false,
                    createShuffleWriteProcessor(metrics()),
                    checksums,
                    conf().shuffleChecksumMismatchFullRetryEnabled(),
                    conf().shuffleChecksumMismatchQueryLevelRollbackEnabled(),
                    ClassTag.Int(),
                    ClassTag.apply(InternalRow.class),
                    ClassTag.apply(InternalRow.class));
            longMetric("numPartitions").set(partitions);
            SQLMetrics.postDriverMetricUpdates(
                    sparkContext(),
                    sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY()),
                    Scala.seq(List.of(longMetric("numPartitions"))));
        }
        return dependency;
    }

    /** Adaptive execution takes the elements for batches, since this node is columnar. */
    @Override
    public RDD<InternalRow> getShuffleRDD(ShufflePartitionSpec[] partitions) {
        return (RDD<InternalRow>) (RDD<?>) asBatches(super.getShuffleRDD(partitions));
    }

    @Override
    public synchronized RDD<ColumnarBatch> doExecuteColumnar() {
        shuffled = shuffled == null ? asBatches(super.doExecute()) : shuffled;
        return shuffled;
    }

    @Override
    public RDD<InternalRow> doExecute() {
        throw new IllegalStateException(nodeName() + " returns batches, not rows");
    }

    private RDD<ColumnarBatch> asBatches(RDD<InternalRow> read) {
        return read.map(new ShuffleBlock.Reader(SparkTypes.ofOutput(this)), ClassTag.apply(ColumnarBatch.class));
    }

    /** Spark's own would count blocks. The size is about what the rows would take in Spark's format, so that the same sides are broadcast. */
    @Override
    public Statistics runtimeStatistics() {
        long rows = longMetric(ROWS).value();
        long bytes = longMetric("dataSize").value() + rows * SparkTypes.extraBytesOfRow(SparkTypes.ofOutput(this));
        return new Statistics(
                BigInt.apply(bytes), Option.apply(BigInt.apply(rows)), Statistics.apply$default$3(), false);
    }

    /** It takes no lock once they exist, since {@link #inputRDD} may hold that while a subquery runs. */
    @Override
    public scala.collection.immutable.Map<String, SQLMetric> metrics() {
        return Objects.requireNonNullElseGet(allMetrics, this::createMetrics);
    }

    private synchronized scala.collection.immutable.Map<String, SQLMetric> createMetrics() {
        if (allMetrics == null) {
            Map<String, SQLMetric> all = new HashMap<>(CollectionConverters.asJava(super.metrics()));
            all.put(ROWS, SQLMetrics.createMetric(sparkContext(), "number of output rows"));
            all.put(TIME, SQLMetrics.createNanoTimingMetric(sparkContext(), "time to partition", -1));
            allMetrics = Scala.map(all);
        }
        return allMetrics;
    }

    @Override
    public ShuffleExchangeExec withNewChildInternal(SparkPlan child) {
        return new LaneworkExchangeExec(
                outputPartitioning(), child, shuffleOrigin(), advisoryPartitionSize(), pipelined());
    }

    /** Spark reuses an equal exchange, which must have the same format. */
    @Override
    public boolean canEqual(Object other) {
        return other instanceof LaneworkExchangeExec;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LaneworkExchangeExec && super.equals(other);
    }

    @Override
    public int hashCode() {
        return super.hashCode();
    }
}
