package io.lanework.spark.internal.exchange;

import java.util.stream.Stream;
import org.apache.spark.PartitionIdPassthrough;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.rdd.RDD;
import org.apache.spark.serializer.Serializer;
import org.apache.spark.shuffle.ShuffleHandle;
import org.apache.spark.shuffle.ShuffleWriteProcessor;
import org.apache.spark.shuffle.checksum.RowBasedChecksum;
import org.apache.spark.shuffle.sort.BypassMergeSortShuffleHandle;
import org.apache.spark.shuffle.sort.SerializedShuffleHandle;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;
import scala.Product2;
import scala.reflect.ClassTag;

/** A shuffle of {@link ShuffleBlock}s. */
@SuppressWarnings("serial") // Spark serializes its own dependencies
final class BlockDependency extends ShuffleDependency<Object, InternalRow, InternalRow> {
    /** A task may as well open a file for each of so many partitions. */
    private static final int FEW_PARTITIONS = 16;

    BlockDependency(
            RDD<InternalRow> blocks,
            int partitions,
            boolean hasChecksums,
            Serializer serializer,
            ShuffleWriteProcessor writer,
            SQLConf conf) {
        super(
                blocks.map(new ShuffleBlock.WithPartition(), ClassTag.apply(Product2.class)),
                new PartitionIdPassthrough(partitions),
                serializer,
                Option.empty(),
                Option.empty(),
                false,
                writer,
                Stream.generate(ShuffleBlock.Checksum::new)
                        .limit(hasChecksums ? partitions : 0)
                        .toArray(RowBasedChecksum[]::new),
                conf.shuffleChecksumMismatchFullRetryEnabled(),
                conf.shuffleChecksumMismatchQueryLevelRollbackEnabled(),
                ClassTag.Int(),
                ClassTag.apply(InternalRow.class),
                ClassTag.apply(InternalRow.class));
    }

    /**
     * For up to 200 partitions, Spark has each task write a file for each, to save sorting its records. Blocks are so few that sorting them is far
     * quicker, so they go to the writer that Spark uses for more partitions.
     */
    @Override
    public ShuffleHandle shuffleHandle() {
        ShuffleHandle chosen = super.shuffleHandle();
        return chosen instanceof BypassMergeSortShuffleHandle && partitioner().numPartitions() > FEW_PARTITIONS
                ? new SerializedShuffleHandle<>(shuffleId(), this)
                : chosen;
    }
}
