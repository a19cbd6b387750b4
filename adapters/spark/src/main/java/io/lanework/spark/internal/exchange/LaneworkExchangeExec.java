package io.lanework.spark.internal.exchange;

import io.lanework.spark.internal.Scala;
import io.lanework.spark.internal.SparkVersion;
import io.lanework.spark.internal.Unsupported;
import io.lanework.spark.internal.batch.SparkTypes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnsafeRowSerializer;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleOrigin;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;

/** A shuffle of batches by the hash of their keys. It gives each row the partition that Spark would, and Spark's own shuffle moves the blocks. */
@SuppressWarnings({"serial", "rawtypes", "unchecked"
}) // Spark serializes its own plans; ExchangeBase in codegen explains the raw type
public final class LaneworkExchangeExec extends JavaExchange {

    /** Spark 4.3 has added this element to the product of an exchange. */
    private static final int PIPELINED = 4;

    /** The radix partitioner's limit. With far fewer, a block already has few rows. */
    private static final int MAX_PARTITIONS = 1 << 14;

    private final AtomicReference<@Nullable BlockMetrics> blockMetrics = new AtomicReference<>();
    private transient @Nullable RDD<InternalRow> blocks;
    private transient @Nullable ShuffleDependency<Object, InternalRow, InternalRow> dependency;
    private transient @Nullable RDD<ColumnarBatch> shuffled;

    /** Spark copies a node by reflection, through a constructor that takes the elements of its product. This is the one for Spark 4.2. */
    public LaneworkExchangeExec(
            Partitioning partitioning, SparkPlan child, ShuffleOrigin origin, Option<Object> advisoryPartitionSize) {
        super(partitioning, child, origin, advisoryPartitionSize, SparkVersion.RUNNING.startsWith("4.2."));
    }

    /** The one for Spark 4.3. Lanework's exchange is never pipelined. */
    public LaneworkExchangeExec(
            Partitioning partitioning,
            SparkPlan child,
            ShuffleOrigin origin,
            Option<Object> advisoryPartitionSize,
            boolean pipelined) {
        this(partitioning, child, origin, advisoryPartitionSize);
    }

    /** Throws {@link Unsupported} for its partitioning or its types. */
    public static LaneworkExchangeExec of(ShuffleExchangeExec stock) {
        Unsupported.unless(
                stock.outputPartitioning() instanceof HashPartitioning hash
                        && hash.numPartitions() <= MAX_PARTITIONS
                        && stock.shuffleOrigin() instanceof ENSURE_REQUIREMENTS$
                        && !(stock.productArity() > PIPELINED
                                && stock.productElement(PIPELINED).equals(true)),
                "it is no plain shuffle by a hash");
        LaneworkExchangeExec exchange = new LaneworkExchangeExec(
                stock.outputPartitioning(), stock.child(), stock.shuffleOrigin(), stock.advisoryPartitionSize());
        SparkTypes.ofOutput(exchange);
        exchange.keys()
                .forEach(key -> SparkTypes.ordinalOfKey(key, stock.child().output()));
        exchange.copyTagsFrom(stock);
        return exchange;
    }

    private List<Expression> keys() {
        return Scala.list(((HashPartitioning) outputPartitioning()).expressions());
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
            blocks = BlockWriter.blocksOf(
                    child(), keys(), outputPartitioning().numPartitions(), hasChecksums(), blockMetrics());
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
            dependency = new BlockDependency(
                    inputRDD(),
                    partitions,
                    hasChecksums(),
                    new UnsafeRowSerializer(1, longMetric("dataSize")),
                    createShuffleWriteProcessor(metrics()),
                    conf());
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
        return read.mapPartitions(
                new BlockReader(SparkTypes.ofOutput(this)), true, ClassTag.apply(ColumnarBatch.class));
    }

    /** Spark's own would count blocks. */
    @Override
    public Statistics runtimeStatistics() {
        return blockMetrics().statistics();
    }

    /** Whether any of the strings that it has written is very long. */
    public boolean hasLongStrings() {
        return blockMetrics().longStrings().value() > 0;
    }

    @Override
    public scala.collection.immutable.Map<String, SQLMetric> metrics() {
        Map<String, SQLMetric> all = new HashMap<>(CollectionConverters.asJava(super.metrics()));
        all.putAll(blockMetrics().byName());
        return Scala.map(all);
    }

    /** It takes no lock, since {@link #inputRDD} may hold that while a subquery runs. */
    private BlockMetrics blockMetrics() {
        return Objects.requireNonNull(
                blockMetrics.updateAndGet(known -> known == null ? BlockMetrics.create(sparkContext()) : known));
    }

    @Override
    public ShuffleExchangeExec withNewChildInternal(SparkPlan child) {
        return new LaneworkExchangeExec(outputPartitioning(), child, shuffleOrigin(), advisoryPartitionSize());
    }

    /** Spark would look for the names of the fields in a constructor. */
    @Override
    public scala.collection.immutable.List jsonFields() {
        return super.withNewChildInternal(child()).jsonFields();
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
