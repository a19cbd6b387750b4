package io.lanework.spark.internal.rows;

import io.lanework.hash.Hashes;
import io.lanework.kernels.Column;
import io.lanework.kernels.Workspace;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import scala.collection.immutable.Seq;

/**
 * The keys of a batch of rows, each reduced to one long, its word. A single key of fixed length is its own word. The word of
 * any other is a hash, and its bytes are kept to tell apart keys that share one.
 *
 * <p>As in Spark's own hash join, keys are equal if their unsafe forms are: the planner has already cast both sides to one
 * type, normalized floats, split each null-safe key in two, and packed narrow integers into a long.
 */
final class RowKeys {
    private final UnsafeProjection keyOfRow;
    private final boolean hashed;
    private final long[] words = new long[RowBatch.MAX_ROWS];
    private final boolean[] present = new boolean[RowBatch.MAX_ROWS];
    private final RowBuffer bytes;

    RowKeys(Seq<Expression> boundKeys) {
        keyOfRow = UnsafeProjection.create(boundKeys);
        keyOfRow.initialize(TaskContext.getPartitionId());
        hashed = boundKeys.size() > 1
                || !UnsafeRow.isFixedLength(boundKeys.head().dataType());
        bytes = new RowBuffer(boundKeys.size());
    }

    void set(int index, InternalRow row) {
        UnsafeRow key = keyOf(row);
        present[index] = !key.anyNull();
        if (hashed) {
            bytes.set(index, key);
        } else {
            words[index] = key.getLong(0);
        }
    }

    /** False if a part of the key is null, so that it matches nothing. */
    boolean isPresent(int index) {
        return present[index];
    }

    /** Whether the words are hashes, so that rows with equal words may yet differ in their keys. */
    boolean isHashed() {
        return hashed;
    }

    /** The unsafe form of a row's key. It is valid until the next call. */
    UnsafeRow keyOf(InternalRow row) {
        return keyOfRow.apply(row);
    }

    /** Whether a hashed key of this batch is {@code key}. */
    boolean hasKey(int index, UnsafeRow key) {
        return bytes.get(index).equals(key);
    }

    int bytesBefore(int index) {
        return bytes.bytesBefore(index);
    }

    /** The words of the first {@code count} keys. */
    Column words(int count, Workspace workspace) {
        if (hashed) {
            Hashes.defaultHash().hash(List.of(bytes.asColumn(count)), MemorySegment.ofArray(words), workspace);
        }
        return Column.of(words).slice(0, count);
    }
}
