package io.lanework.spark.internal.exchange;

import io.lanework.spark.internal.Unsupported;
import io.lanework.spark.internal.batch.SparkTypes;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.physical.BroadcastMode;
import org.apache.spark.sql.catalyst.plans.physical.BroadcastPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.IdentityBroadcastMode$;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.joins.HashedRelationBroadcastMode;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.Iterator;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;

/**
 * A broadcast of batches. Spark's own code collects and sends their {@link ShuffleBlock}s, as it would the rows for a nested loop. Whoever
 * wants Spark's hash table instead, such as one of its joins or partition pruning, gets one that is made from those blocks.
 */
@SuppressWarnings({"serial", "rawtypes", "unchecked"
}) // Spark serializes its own plans; ExchangeBase in codegen explains the raw type
public final class LaneworkBroadcastExchangeExec extends JavaBroadcastExchange {
    private final BroadcastMode hashed;
    private transient @Nullable Broadcast<Object> relation;

    /** Spark copies a node by reflection, through a constructor that takes the elements of its product. */
    public LaneworkBroadcastExchangeExec(BroadcastMode hashed, SparkPlan blocks) {
        super(IdentityBroadcastMode$.MODULE$, blocks);
        this.hashed = hashed;
    }

    /** Throws {@link Unsupported} for its mode or its types. */
    public static void check(BroadcastExchangeExec stock) {
        Unsupported.unless(stock.mode() instanceof HashedRelationBroadcastMode, "it is for no hash join");
        Unsupported.unless(!SparkTypes.ofOutput(stock).isEmpty(), "it has no columns");
    }

    /** Takes one of Spark's exchanges and its child. */
    public static LaneworkBroadcastExchangeExec of(BroadcastExchangeExec stock, ColumnarToRowExec rows) {
        LaneworkBroadcastExchangeExec exchange =
                new LaneworkBroadcastExchangeExec(stock.mode(), new LaneworkBlocksExec(rows));
        exchange.copyTagsFrom(stock);
        return exchange;
    }

    /** Holds an array of blocks. */
    public Broadcast<Object> blocks() {
        return super.doExecuteBroadcast();
    }

    @Override
    public Broadcast doExecuteBroadcast() {
        return relation(blocks());
    }

    private synchronized Broadcast<Object> relation(Broadcast<Object> blocks) {
        if (relation == null) {
            UnsafeProjection toRow = UnsafeProjection.create(schema());
            Iterator<InternalRow> rows = new BlockReader(SparkTypes.ofOutput(this))
                    .read((InternalRow[]) blocks.value())
                    .flatMap(batch -> CollectionConverters.asScala(batch.rowIterator()))
                    .map(toRow);
            Option<Object> count =
                    Option.apply(runtimeStatistics().rowCount().get().longValue());
            relation = sparkContext().broadcastInternal(hashed.transform(rows, count), true, ClassTag.Any());
        }
        return relation;
    }

    /** Spark's own would count blocks. */
    @Override
    public Statistics runtimeStatistics() {
        return ((LaneworkBlocksExec) child()).blockMetrics().statistics();
    }

    @Override
    public String nodeName() {
        return "LaneworkBroadcastExchange";
    }

    @Override
    public Partitioning outputPartitioning() {
        return new BroadcastPartitioning(hashed);
    }

    @Override
    public Object productElement(int index) {
        return index == 0 ? hashed : super.productElement(index);
    }

    @Override
    public SparkPlan doCanonicalize() {
        return new LaneworkBroadcastExchangeExec(hashed.canonicalized(), child().canonicalized());
    }

    @Override
    public BroadcastExchangeExec withNewChildInternal(SparkPlan child) {
        return new LaneworkBroadcastExchangeExec(hashed, child);
    }

    /** Spark would look for the names of the fields in a constructor. */
    @Override
    public scala.collection.immutable.List jsonFields() {
        return new BroadcastExchangeExec(hashed, child()).jsonFields();
    }

    /** Spark reuses an equal exchange, which must have the same format. */
    @Override
    public boolean canEqual(Object other) {
        return other instanceof LaneworkBroadcastExchangeExec;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LaneworkBroadcastExchangeExec exchange
                && hashed.equals(exchange.hashed)
                && super.equals(other);
    }

    @Override
    public int hashCode() {
        return super.hashCode();
    }
}
