package io.lanework.spark.internal.exchange;

import java.io.Serializable;
import org.apache.spark.shuffle.checksum.RowBasedChecksum;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import scala.Function1;
import scala.Product2;
import scala.Tuple2;

/**
 * Some rows of one partition, as one record of Spark's shuffle or broadcast. That moves them as an {@code UnsafeRow}, of which only the bytes count:
 *
 * <pre>
 * block    checksum (8) | partition (4) | rows (4) | where each column starts (4 each) | the columns | padding (8 or more)
 * column   whether it has nulls (1) | its validity bits, if so | values
 * values   ints and longs: {@link PackedInts};  strings: their lengths as such, and their bytes;  others: as they lie in memory
 * </pre>
 *
 * <p>The checksum is the sum of the rows' hashes, so it does not depend on their order or their blocks.
 */
final class ShuffleBlock {
    static final int CHECKSUM = 0;
    static final int PARTITION = 8;
    static final int ROWS = 12;
    static final int COLUMN_STARTS = 16;

    private ShuffleBlock() {}

    /** Gives a block the key that Spark's shuffle goes by. */
    record WithPartition() implements Function1<InternalRow, Product2<Object, InternalRow>>, Serializable {
        @Override
        public Product2<Object, InternalRow> apply(InternalRow block) {
            UnsafeRow row = (UnsafeRow) block;
            return new Tuple2<>(Platform.getInt(row.getBaseObject(), row.getBaseOffset() + PARTITION), block);
        }
    }

    /** By this, Spark notices that a task which ran again has given a partition other rows. */
    @SuppressWarnings("serial") // Spark's own class is serializable
    static final class Checksum extends RowBasedChecksum {
        private long sum;

        @Override
        public long calculateRowChecksum(Object key, Object block) {
            UnsafeRow row = (UnsafeRow) block;
            return Platform.getLong(row.getBaseObject(), row.getBaseOffset() + CHECKSUM);
        }

        @Override
        public void update(Object key, Object block) {
            sum += calculateRowChecksum(key, block);
        }

        @Override
        public long getValue() {
            return sum;
        }
    }
}
